/** Switches for behaviour that differs between LMS versions, or that an administrator controls. */
export class Settings {
  /** Records made from now on get ids past 2^53. */
  largeIds = false;
  /** The life of service tokens and Canvas API tokens. */
  tokenSeconds = 3600;

  // Canvas
  /** False acts as a self-hosted Canvas, whose LTI endpoints are on the school's own host. */
  sharedLoginHost = true;
  /** A self-hosted Canvas may set its own address as its issuer. */
  ownIssuer = false;
  /** Newer versions make a deployment in Dynamic Registration, and name it in the reply. */
  registrationDeploys = true;
  /** Older versions do not name the school's host in their OpenID configuration. */
  accountDomain = true;
  platformStorage = true;
  storageTarget: 'post_message_forwarding' | '_parent' = 'post_message_forwarding';
  /** False offers platform storage and never answers, as the mobile apps do. */
  storageReplies = true;
  deploymentParameter: 'lti_deployment_id' | 'deployment_id' = 'lti_deployment_id';
  /** Older versions expand variables to numbers, booleans and null, not to strings. */
  rawVariables = false;
  /** Whether a client assertion may name the bare host as its audience. */
  hostAsAudience = false;
  lineItemsStartPublished = true;
  concludedStatus: 422 | 404 = 422;
  unpublishedErrorsAsArray = false;
  testStudentScores = true;
  /** Older versions report no result for a student whom only a teacher has graded. */
  resultsForTypedGrades = true;
  /** Whether a `Started` or `InProgress` score counts as a submission. */
  startedUsesAttempt = true;
  forbiddenStatus: 403 | 401 = 403;
  throttleStatus: 429 | 403 = 429;
  /** The size of each token's bucket. A request in flight takes 50. */
  rateLimit = 600;
  lastLink = true;
  inlineModuleItems = true;
  /** Older versions put a verifier in file URLs, which then need no token. */
  fileVerifiers = false;
  /** Older versions have no scope for downloads, so a scoped key must use `public_url`. */
  downloadScope = true;
  newIdOnOverwrite = true;

  // Moodle
  /** False acts as Moodle does when its security settings block the tool's host or port. */
  keysetReachable = true;
  /** The tool's "Accept grades". With `always`, every activity gets a column, asked for or not. */
  acceptGrades: 'as-specified' | 'always' = 'as-specified';
  webServices = true;
  serviceAuthorised = true;
  serviceFunctions = [
    'core_webservice_get_site_info',
    'core_course_get_contents',
    'core_course_get_courses_by_field',
    'mod_assign_get_assignments',
  ];
  downloadFiles = true;
  serviceSeesHidden = true;
  serviceSeesHiddenCourses = true;
}
