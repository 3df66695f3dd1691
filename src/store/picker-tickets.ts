import { defineOwnedModel, text, type InCourse } from './model.js';

/** A Deep Linking request that the LMS is waiting on. */
export interface PickerTicket extends InCourse {
  id: string;
  personId: string;
  registrationId: string;
  issuer: string;
  deploymentId: string;
  /** Sealed, since Moodle's return address holds the teacher's session key. */
  settings: string;
  createdAt: Date;
}

export const PickerTickets = defineOwnedModel<PickerTicket>(
  'picker_tickets',
  {
    courseId: text,
    id: text,
    personId: text,
    registrationId: text,
    issuer: text,
    deploymentId: text,
    settings: text,
    createdAt: Date,
  },
  [
    [{ institutionId: 1, id: 1 }, { unique: true }],
    [{ institutionId: 1, courseId: 1 }],
    [{ institutionId: 1, personId: 1 }],
    [{ createdAt: 1 }, { expireAfterSeconds: 24 * 3600 }],
  ],
);
