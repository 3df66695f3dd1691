import { z } from 'zod';
import type { MoodleAccess } from '../../../domain/content-access.js';
import { Problem, type ProblemKind } from '../../../domain/problem.js';
import { jsonIn } from '../../reply.js';
import { downloadLimits, fileIn, followRedirects } from '../download.js';
import { MOODLE_CAPABILITIES, MOODLE_FUNCTIONS } from '../requirements.js';
import { briefly, expectJson, type Sender } from '../transport.js';

type Faults = Partial<Record<string, [ProblemKind, string]>>;

const DOWNLOADS_OFF =
  'Moodle does not let Itemwise download files. An administrator must tick "Can download files" on its external service.';

/** `expired` marks a fault of the token, which no other call will get past. */
const CALL_FAULTS: Faults = {
  invalidtoken: [
    'expired',
    "Moodle does not know Itemwise's web service token, which may have expired. An administrator must create a new one and enter it on Itemwise's set-up page.",
  ],
  accessexception: [
    'expired',
    `Moodle refused Itemwise's service account. An administrator must check that its token has not expired, that it is authorised on the external service and has webservice/rest:use, and that the service has these functions: ${MOODLE_FUNCTIONS.join(', ')}.`,
  ],
  errorcoursecontextnotvalid: [
    'forbidden',
    `Itemwise's service account may not read this course. An administrator must give it a role here with ${MOODLE_CAPABILITIES.join(', ')}.`,
  ],
  invalidrecord: ['not-found', 'Moodle does not know this course.'],
};

const DOWNLOAD_FAULTS: Faults = {
  invalidtoken: CALL_FAULTS.invalidtoken,
  accessexception: ['expired', DOWNLOADS_OFF],
  requireloginerror: ['forbidden', 'Moodle keeps this file from Itemwise. Upload it instead.'],
  filenotfound: ['not-found', 'Moodle no longer has this file.'],
};

/** Moodle sends its errors with status 200. */
const errorReply = z.object({ errorcode: z.string() });

function problemFor(errorcode: string, faults: Faults): Problem {
  const unknown = `Moodle refused with the error "${errorcode.slice(0, 60)}".`;
  const [kind, message] = faults[errorcode] ?? ['upstream', unknown];
  return new Problem(kind, message);
}

export class MoodleService {
  constructor(
    private readonly access: MoodleAccess,
    private readonly send: Sender,
  ) {}

  async call<T>(name: string, fields: Record<string, string>, schema: z.ZodType<T>): Promise<T> {
    const { baseUrl, token } = this.access;
    const reply = await this.send(new URL(`${baseUrl}/webservice/rest/server.php`), {
      method: 'POST',
      body: new URLSearchParams({
        wstoken: token,
        wsfunction: name,
        moodlewsrestformat: 'json',
        ...fields,
      }),
    });
    if (reply.status === 403 && reply.body.length === 0) {
      throw new Problem(
        'conflict',
        "Moodle's web services are off. An administrator must enable web services and the REST protocol.",
      );
    }
    const error = jsonIn(reply, errorReply);
    if (error) throw problemFor(error.errorcode, CALL_FAULTS);
    return expectJson(reply, schema, 'Moodle');
  }

  async download(fileUrl: string, name: string, maxBytes: number): Promise<Buffer> {
    const { baseUrl, token } = this.access;
    const start = URL.parse(fileUrl);
    if (!start?.href.startsWith(new URL(`${baseUrl}/webservice/pluginfile.php`).href)) {
      throw new Problem('forbidden', 'It is kept outside Moodle. Upload it instead.');
    }
    const limits = downloadLimits(maxBytes);
    // In the body, the token stays out of access logs and is not carried over a redirect.
    const withToken = { ...limits, method: 'POST', body: new URLSearchParams({ token }) } as const;
    const reply = await followRedirects(start, (url) =>
      this.send(url, url === start ? withToken : limits),
    );
    // A course's own JSON file has this header; an error does not.
    const error = reply.header('content-disposition') === null && jsonIn(reply, errorReply);
    if (error) throw problemFor(error.errorcode, DOWNLOAD_FAULTS);
    return fileIn(reply, name, 'Moodle');
  }
}

/** The reply also holds a secret, which this shape drops. */
const siteInfo = z.object({
  functions: z.array(z.object({ name: z.string() })),
  downloadfiles: z.number(),
});

export async function testService(access: MoodleAccess, courseId?: string): Promise<void> {
  const service = new MoodleService(access, briefly);
  const { functions, downloadfiles } = await service.call(
    'core_webservice_get_site_info',
    {},
    siteInfo,
  );
  const missing = MOODLE_FUNCTIONS.filter(
    (needed) => !functions.some(({ name }) => name === needed),
  );
  if (missing.length > 0) {
    throw new Problem(
      'conflict',
      `Add these functions to the external service: ${missing.join(', ')}.`,
    );
  }
  if (!downloadfiles) throw new Problem('conflict', DOWNLOADS_OFF);
  if (courseId === undefined) return;
  await service.call('core_course_get_contents', { courseid: courseId }, z.array(z.unknown()));
}
