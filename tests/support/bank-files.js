// Small banks and images, and the way to upload them without a browser.
import { crc32, deflateSync } from 'node:zlib';
import { baseOf } from './quiz.js';
import { uploadFrom } from './upload.js';

/** A PNG of coloured bands. Another `shade` gives other bytes. */
export function png(shade = 0, width = 900, height = 300) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const bytes = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(body), body.length + 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const rows = Array.from({ length: height }, (_, y) => {
    const band = Math.floor((4 * y) / height);
    const colour = Buffer.from([220 - 45 * band, 190 - 35 * band, (120 + 60 * shade) % 256]);
    return Buffer.concat([Buffer.alloc(1), Buffer.alloc(3 * width, colour)]);
  });
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const html = (tag, text, { attributes = '', image, inner = '' } = {}) =>
  `<${tag} format="html" ${attributes}><text><![CDATA[${text}]]></text>${
    image ? `<file name="a.png" path="/" encoding="base64">${image.toString('base64')}</file>` : ''
  }${inner}</${tag}>`;

const answer = (text, right, feedback = '') =>
  html('answer', text, {
    attributes: `fraction="${right ? 100 : 0}"`,
    inner: html('feedback', feedback),
  });

const question = (type, name, ...parts) =>
  `<question type="${type}"><name><text>${name}</text></name>${parts.join('')}</question>`;

const picture = (alt) => `<img src="@@PLUGINFILE@@/a.png" alt="${alt}">`;

export const STRATA = png(0);
export const WORKED = png(1, 400, 120);

/** Moodle XML with an image in a stem and in an explanation, true/false, maths, code and a type that is not read. */
export const MOODLE_BANK = `<?xml version="1.0" encoding="UTF-8"?><quiz>${[
  question(
    'multichoice',
    'Strata',
    html('questiontext', `<p>Which layer is oldest?</p><p>${picture('Four flat layers')}</p>`, {
      image: STRATA,
    }),
    html('generalfeedback', `<p>Layers pile up.</p><p>${picture('The order worked out')}</p>`, {
      image: WORKED,
    }),
    '<single>true</single>',
    answer('The lowest', true, 'It was laid down first.'),
    answer('The highest', false, 'That one came last.'),
    answer('The thickest', false),
    answer('None of the above', false),
  ),
  question(
    'truefalse',
    'Basalt',
    html('questiontext', 'Basalt is a sedimentary rock.'),
    answer('true', false),
    answer('false', true),
  ),
  question(
    'multichoice',
    'Decay',
    html(
      'questiontext',
      '<p>What share is left after \\(n\\) half-lives?</p><pre>for _ in range(n):\n    share /= 2</pre>',
    ),
    '<single>true</single>',
    answer('\\(\\frac{1}{2n}\\)', false),
    answer('\\(\\frac{1}{2^n}\\)', true),
    answer('\\(\\sqrt{n}\\)', false),
  ),
  question('ddmarker', 'Field trip', html('questiontext', 'Mark the outcrop.')),
].join('\n')}</quiz>`;

/** Posts a file with some fields to an address, and gives the page that follows. */
export const postFile = (page, url, name, content, fields) =>
  uploadFrom(page, url, [[name, content]], fields);

/** Uploads a bank in the session of any instructor's page, and gives its preview. */
export const uploadBank = (page, name = 'rocks.xml', content = MOODLE_BANK) =>
  postFile(page, `${baseOf(page)}/bank/import`, name, content);
