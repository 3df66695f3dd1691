/* global document, window */
// Answers the messages that a framed tool may send to Canvas.
const storageTarget = document.currentScript.dataset.storage;
const stored = new Map();
const toolFrame = () => document.getElementById('tool-frame');
const badRequest = (message) => ({ error: { code: 'bad_request', message } });

if (document.currentScript.hasAttribute('data-forwarding')) {
  window.storageReady = new Promise((resolve) => {
    document.addEventListener(
      'load',
      ({ target }) => target.name === storageTarget && resolve(),
      true,
    );
  });
}

const storageHandlers = {
  'lti.put_data': ({ key, value = null, message_id }, origin) => {
    if (!key || !message_id) return badRequest('key and message_id are required');
    stored.set(`${origin} ${key}`, value);
    return { key, value };
  },
  'lti.get_data': ({ key, message_id }, origin) => {
    if (!key || !message_id) return badRequest('key and message_id are required');
    return { key, value: stored.get(`${origin} ${key}`) ?? null };
  },
};

const handlers = {
  ...(storageTarget && storageHandlers),
  'lti.capabilities': () => ({
    supported_messages: Object.keys(handlers).map((subject) =>
      subject in storageHandlers && storageTarget !== '_parent'
        ? { subject, frame: storageTarget }
        : { subject },
    ),
  }),
  'lti.frameResize': ({ height }) => {
    toolFrame().style.height = `${Number(height)}px`;
  },
  'lti.scrollToTop': () => window.scrollTo(0, 0),
  requestFullWindowLaunch: ({ data }) => {
    window.open(
      `${toolFrame().src}&window=1`,
      data?.launchType === 'new_window' ? '_blank' : '_self',
    );
  },
  'org.imsglobal.lti.close': () => document.getElementById('close-registration')?.click(),
};

window.addEventListener('message', ({ data, origin, source }) => {
  if (!Object.hasOwn(handlers, data?.subject)) return;
  const reply = handlers[data.subject](data, origin);
  const { subject, message_id } = data;
  if (reply) source.postMessage({ subject: `${subject}.response`, message_id, ...reply }, origin);
});
