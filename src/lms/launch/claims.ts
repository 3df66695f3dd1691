import { z } from 'zod';
import { Problem } from '../../domain/problem.js';

export const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';
const GRADES = 'https://purl.imsglobal.org/spec/lti-ags/claim/endpoint';
const ROSTER = 'https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice';
const PICKER = 'https://purl.imsglobal.org/spec/lti-dl/claim/deep_linking_settings';

const PLACEMENT = 'https://www.instructure.com/placement';

export const webUrl = z.url({ protocol: /^https?$/ });

/** A number past 2^53 has lost digits in parsing, and could be somebody else's id. */
const id = z.union([z.string().min(1), z.int().transform(String)]);

/** An absent, null or empty claim is null. */
const orNull = <T>(schema: z.ZodType<T>): z.ZodType<T | null> =>
  z.preprocess((value) => (value === '' ? null : (value ?? null)), schema.nullable());

const text = orNull(z.string().trim());

export const pickerSettings = z.object({
  deep_link_return_url: webUrl,
  accept_types: z.array(z.string()),
  data: z.unknown().optional(),
  /** Not the LMS's own field: whether whatever is picked gets a gradebook column. */
  makesColumn: z.boolean().optional(),
  /** What the teacher has already called the activity, or else the tool's name. */
  title: z.string().optional().catch(undefined),
});
export type PickerSettings = z.infer<typeof pickerSettings>;

const claimsSchema = z
  .object({
    sub: id,
    name: text,
    given_name: text,
    family_name: text,
    [`${LTI}message_type` as const]: z.string(),
    [`${LTI}deployment_id` as const]: id,
    [`${LTI}target_link_uri` as const]: text,
    [`${LTI}roles` as const]: z.array(z.string()),
    [`${LTI}custom` as const]: orNull(z.record(z.string(), z.unknown())),
    [`${LTI}tool_platform` as const]: orNull(z.object({ guid: text })),
    [`${LTI}launch_presentation` as const]: orNull(z.object({ return_url: webUrl })).catch(null),
    [`${LTI}for_user` as const]: orNull(z.object({ user_id: id })),
    [`${LTI}resource_link` as const]: orNull(z.object({ id, title: text })),
    [`${LTI}context` as const]: orNull(
      z.object({ id, title: text, label: text, type: orNull(z.array(z.string())) }),
    ),
    [GRADES]: orNull(
      z.object({
        scope: z.array(z.string()).default([]),
        lineitems: orNull(webUrl),
        lineitem: orNull(webUrl),
      }),
    ),
    [ROSTER]: orNull(z.object({ context_memberships_url: webUrl })),
    [PICKER]: orNull(pickerSettings),
    [PLACEMENT]: text.catch(null),
  })
  .transform((claims) => ({
    userId: claims.sub,
    name: claims.name || [claims.given_name, claims.family_name].join(' ').trim() || null,
    deploymentId: claims[`${LTI}deployment_id`],
    targetUrl: claims[`${LTI}target_link_uri`],
    roles: claims[`${LTI}roles`],
    custom: claims[`${LTI}custom`] ?? {},
    siteGuid: claims[`${LTI}tool_platform`]?.guid ?? null,
    returnUrl: claims[`${LTI}launch_presentation`]?.return_url ?? null,
    forUserId: claims[`${LTI}for_user`]?.user_id ?? null,
    link: claims[`${LTI}resource_link`],
    context: claims[`${LTI}context`],
    grades: claims[GRADES],
    placement: claims[PLACEMENT],
    rosterUrl: claims[ROSTER]?.context_memberships_url ?? null,
    picker: claims[`${LTI}message_type`] === 'LtiDeepLinkingRequest' ? claims[PICKER] : null,
  }));

/** The claims that Itemwise reads, under plain names. */
export type Claims = z.infer<typeof claimsSchema>;

export function readClaims(payload: unknown): Claims {
  const parsed = claimsSchema.safeParse(payload);
  if (parsed.success) return parsed.data;
  const names = parsed.error.issues.map(({ path }) => path.join('.').split('/').at(-1));
  throw new Problem(
    'invalid',
    `Your LMS sent a launch that Itemwise cannot read (${names.join(', ')}). Show this to your administrator.`,
  );
}

/** A variable that does not apply arrives as its own name, and in older Canvas as null. */
export function customValue(claims: Claims, name: string): string | null {
  const value = claims.custom[name];
  if (Number.isSafeInteger(value)) return String(value);
  return typeof value === 'string' && value !== '' && !value.startsWith('$') ? value : null;
}
