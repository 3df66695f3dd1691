const GRADES = 'https://purl.imsglobal.org/spec/lti-ags/scope/';

/** The LTI services that Itemwise asks for. */
export const SCOPES = {
  lineItems: `${GRADES}lineitem`,
  readLineItems: `${GRADES}lineitem.readonly`,
  score: `${GRADES}score`,
  results: `${GRADES}result.readonly`,
  roster: 'https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly',
} as const;
