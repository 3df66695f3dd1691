// Canvas grows the frame to fit on request, which avoids a second scrollbar. Moodle ignores this.
if (window.parent !== window) {
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    window.parent.postMessage({ subject: 'lti.frameResize', height: Math.max(height, 480) }, '*');
  }).observe(document.body);
  if (location.hash === '') window.parent.postMessage({ subject: 'lti.scrollToTop' }, '*');
}
