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

// Canvas grows the frame to fit on request, which avoids a second scrollbar. Moodle ignores this.
if (window.parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    window.parent.postMessage({ subject: 'lti.frameResize', height: Math.max(height, 480) }, '*');
  }).observe(document.body);
  if (location.hash === '') window.parent.postMessage({ subject: 'lti.scrollToTop' }, '*');
  else revealOnArrival();
  for (const link of document.querySelectorAll<HTMLAnchorElement>('a[href^="#"]'))
    link.addEventListener('click', () => reveal(link.hash, 'start'));
}
