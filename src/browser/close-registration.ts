// Tells the LMS that Dynamic Registration is over, so that it shows its own next step.
const lms = (window.opener as Window | null) ?? window.parent;
lms.postMessage({ subject: 'org.imsglobal.lti.close' }, '*');
