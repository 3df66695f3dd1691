// On a quiz's other pages: sends the answers that an attempt's page left on this device.
import { Outbox } from './outbox.js';

await Promise.all(
  [...document.querySelectorAll<HTMLElement>('[data-attempt]')].map(async ({ dataset }) => {
    const outbox = new Outbox(dataset.attempt ?? '', dataset.save ?? '', {});
    if (outbox.answers.length === 0) return;
    await outbox.flush();
    // They change what the page says of an attempt that has ended.
    if (outbox.trouble === null && dataset.open === undefined) location.reload();
  }),
);
