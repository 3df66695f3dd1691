import type { JWTVerifyOptions } from 'jose';
import { z } from 'zod';
import { Refusal, Tickets, type Site } from '../site.js';
import type { ActivityDetails } from '../world/activities.js';
import type { Activity } from '../world/records.js';
import { KeysetUnreachable, verifyFromTool } from './keys.js';
import type { Launch } from './launch.js';
import { DEEP_LINKING, LTI } from './vocabulary.js';

const dates = z.object({ startDateTime: z.string().nullish(), endDateTime: z.string().nullish() });

const contentItem = z.object({
  type: z.string(),
  title: z.string().optional(),
  text: z.string().optional(),
  url: z.string().optional(),
  custom: z.record(z.string(), z.coerce.string()).optional(),
  lineItem: z
    .object({
      scoreMaximum: z.number().optional(),
      label: z.string().optional(),
      resourceId: z.string().optional(),
      tag: z.string().optional(),
      submissionReview: z.looseObject({}).optional(),
    })
    .optional(),
  available: dates.optional(),
  submission: dates.optional(),
  window: z.object({ targetName: z.string().optional() }).optional(),
});

export type ContentItem = z.infer<typeof contentItem>;

/** What a tool sent back. */
export interface Selection {
  launch: Launch;
  /** These exist only once the teacher saves the form. */
  items: ActivityDetails[];
  /** These were added to the course at once. */
  created: Activity[];
  message?: string;
}

/** Open pickers, by the secret in their return URL. */
export const pickers = new Tickets<Launch>('picker', 120);
export const selections = new Tickets<Selection>('selection', 120);

/** Checks a Deep Linking response and gives the resource links in it. */
export async function readResponse(
  site: Site,
  { tool }: Launch,
  token: string | undefined,
  options: JWTVerifyOptions,
): Promise<{ links: ContentItem[]; message?: string }> {
  try {
    const claims = await verifyFromTool(site, tool, token ?? '', {
      issuer: tool.clientId,
      ...options,
    });
    if (claims[`${LTI}message_type`] !== 'LtiDeepLinkingResponse') {
      throw new Error('The message type must be LtiDeepLinkingResponse.');
    }
    const items = z.array(contentItem).parse(claims[`${DEEP_LINKING}content_items`] ?? []);
    const message = claims[`${DEEP_LINKING}errormsg`] ?? claims[`${DEEP_LINKING}msg`];
    return {
      links: items.filter(({ type }) => type === 'ltiResourceLink'),
      message: typeof message === 'string' ? message : undefined,
    };
  } catch (error) {
    if (site.kind === 'moodle' && error instanceof KeysetUnreachable) throw error;
    throw new Refusal(400, (error as Error).message);
  }
}

/** The parts of an item that both systems keep. */
export const keptDetails = ({ tool }: Launch, item: ContentItem): ActivityDetails => ({
  tool,
  title: item.title ?? tool.name,
  description: item.text ?? '',
  url: item.url,
  custom: item.custom ?? {},
  points: item.lineItem?.scoreMaximum,
  resourceId: item.lineItem?.resourceId,
  tag: item.lineItem?.tag,
});

export const selectionUrl = (site: Site, origin: string, selection: Selection): string =>
  `${origin}/as/${selection.launch.person.id}/selections/${selections.issue(site, selection)}`;
