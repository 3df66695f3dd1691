const SPEC = 'https://purl.imsglobal.org/spec/';

/** Prefixes of claim names and roles. */
export const LTI = `${SPEC}lti/claim/`;
export const DEEP_LINKING = `${SPEC}lti-dl/claim/`;
export const ROLE = 'http://purl.imsglobal.org/vocab/lis/v2/';
export const CANVAS = 'https://canvas.instructure.com/lti/';

export const AGS_CLAIM = `${SPEC}lti-ags/claim/endpoint`;
export const NRPS_CLAIM = `${SPEC}lti-nrps/claim/namesroleservice`;
export const OUTCOME_CLAIM = `${SPEC}lti-bo/claim/basicoutcome`;
export const TOOL_CONFIGURATION = `${SPEC}lti-tool-configuration` as const;
export const PLATFORM_CONFIGURATION = `${SPEC}lti-platform-configuration`;

export const SCOPES = {
  lineItems: `${SPEC}lti-ags/scope/lineitem`,
  readLineItems: `${SPEC}lti-ags/scope/lineitem.readonly`,
  results: `${SPEC}lti-ags/scope/result.readonly`,
  scores: `${SPEC}lti-ags/scope/score`,
  roster: `${SPEC}lti-nrps/scope/contextmembership.readonly`,
};

export const MEDIA = {
  lineItem: 'application/vnd.ims.lis.v2.lineitem+json',
  lineItems: 'application/vnd.ims.lis.v2.lineitemcontainer+json',
  results: 'application/vnd.ims.lis.v2.resultcontainer+json',
  score: 'application/vnd.ims.lis.v1.score+json',
  roster: 'application/vnd.ims.lti-nrps.v2.membershipcontainer+json',
};

export const agsScopes = (scopes: string[]): string[] =>
  scopes.filter((scope) => scope.includes('/lti-ags/'));
