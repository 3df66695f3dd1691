// What Itemwise asks each launch to carry, by the name under which it arrives.

export const STANDARD_PARAMETERS = {
  context_history: '$Context.id.history',
  time_zone: '$Person.address.timezone',
};

export const CANVAS_PARAMETERS = {
  ...STANDARD_PARAMETERS,
  canvas_user_id: '$Canvas.user.id',
  canvas_course_id: '$Canvas.course.id',
  canvas_masquerading_user_id: '$Canvas.masqueradingUser.id',
  canvas_section_ids: '$Canvas.course.sectionIds',
  canvas_section_restricted: '$Canvas.course.sectionRestricted',
  canvas_unlock_at: '$Canvas.assignment.unlockAt.iso8601',
  canvas_due_at: '$Canvas.assignment.dueAt.iso8601',
  canvas_lock_at: '$Canvas.assignment.lockAt.iso8601',
  canvas_allowed_attempts: '$Canvas.assignment.allowedAttempts',
};

/** For when the LMS is not known. It leaves alone the variables that it does not have. */
export const ALL_PARAMETERS = { ...STANDARD_PARAMETERS, ...CANVAS_PARAMETERS };
