/** A browser follows a fragment only inside the frame, which in Canvas has nothing to scroll. */
function reveal(hash: string, block: ScrollLogicalPosition): void {
  const target = document.getElementById(hash.slice(1));
  const fold = target?.closest('details');
  if (fold) fold.open = true;
  (fold ?? target)?.scrollIntoView({ block });
}

/** The frame reaches its height some time after loading. Once the reader acts, their place is theirs. */
function revealOnArrival(): void {
  const arrival = new AbortController();
  for (const event of ['load', 'resize'])
    addEventListener(event, () => reveal(location.hash, 'nearest'), { signal: arrival.signal });
  for (const event of ['pointerdown', 'keydown', 'wheel'])
    addEventListener(event, () => arrival.abort(), { passive: true });
}

// A refused form comes back at the address that it was posted to, where a reload would send it again.
const { address } = document.body.dataset;
if (address) history.replaceState(null, '', address);

/** For a frame that the LMS has not grown to fit. A new window would not have the frame's session. */
function offerFullScreen(button: HTMLElement): void {
  const update = (): void => {
    const isFull = document.fullscreenElement !== null;
    button.textContent = isFull ? 'Leave full screen' : 'Full screen';
    // Once offered it stays, or it would come and go with the length of each page.
    if (document.documentElement.scrollHeight > innerHeight + 1) button.hidden = false;
  };
  let settling: number | undefined;
  new ResizeObserver(() => {
    clearTimeout(settling);
    settling = setTimeout(update, 400);
  }).observe(document.body);
  document.addEventListener('fullscreenchange', update);
  button.addEventListener('click', () => {
    if (document.fullscreenElement) void document.exitFullscreen();
    else void document.documentElement.requestFullscreen();
  });
}

// Canvas grows the frame to fit on request, which avoids a second scrollbar. Moodle ignores this.
if (window.parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    window.parent.postMessage({ subject: 'lti.frameResize', height: Math.max(height, 480) }, '*');
  }).observe(document.body);
  const fullScreen = document.getElementById('full-screen');
  if (fullScreen && document.fullscreenEnabled) offerFullScreen(fullScreen);
  if (location.hash === '') window.parent.postMessage({ subject: 'lti.scrollToTop' }, '*');
  else revealOnArrival();
  for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]'))
    link.addEventListener('click', () => reveal(link.hash, 'start'));
}
