import type { LmsKind } from '../../domain/launch.js';
import { Problem } from '../../domain/problem.js';
import { pickerSettings, type PickerSettings } from '../../lms/launch/claims.js';
import { contentItem, LINK_TYPE, type LinkedQuiz } from '../../lms/launch/deep-linking.js';
import { signDeepLinkingResponse } from '../../lms/launch/ltijs.js';
import { profileOf } from '../../lms/profiles/index.js';
import { createServiceClient, type ServiceClient } from '../../lms/service-client.js';
import { newId } from '../../plumbing/ids.js';
import { seal, unseal } from '../../plumbing/secrets.js';
import type { Course } from '../../store/courses.js';
import { inCourse, type InCourse } from '../../store/model.js';
import { PickerTickets, type PickerTicket } from '../../store/picker-tickets.js';
import { registrationOf, type Registration } from '../../store/registrations.js';
import { signingKey } from '../../store/signing-keys.js';

type Picker = InCourse & { personId: string };

export async function serviceClientFor(course: Course): Promise<ServiceClient> {
  return createServiceClient(await registrationOf(course), signingKey);
}

/** Keeps a Deep Linking request until its owner has chosen a quiz, and gives its ticket. */
export async function keepPickerRequest(
  owner: Picker,
  { id: registrationId, issuer }: Registration,
  deploymentId: string,
  settings: PickerSettings,
): Promise<string> {
  if (!settings.accept_types.includes(LINK_TYPE)) {
    throw new Problem('invalid', 'A quiz cannot be added here. Add it as an assignment instead.');
  }
  const id = newId();
  await PickerTickets.create({
    ...{ ...owner, id, registrationId, issuer, deploymentId },
    settings: seal('picker', settings),
    createdAt: new Date(),
  });
  return id;
}

async function keptRequest(
  ticket: string,
  owner: Picker,
): Promise<{ kept: PickerTicket; settings: PickerSettings } | null> {
  const filter = { ...inCourse(owner), personId: owner.personId, id: ticket };
  const kept = await PickerTickets.findOne(filter).lean();
  const settings = kept && unseal('picker', kept.settings, pickerSettings);
  return kept && settings && { kept, settings };
}

/** What a Deep Linking request says of where the quiz is to go. */
export async function pickerPlace(
  ticket: string,
  owner: Picker & { lms: LmsKind },
): Promise<{ moduleId: string | null; title: string }> {
  const { settings } = (await keptRequest(ticket, owner)) ?? {};
  return {
    moduleId: settings ? profileOf(owner.lms).moduleOf(settings) : null,
    title: settings?.title ?? '',
  };
}

export async function pickerMakesColumn(ticket: string, owner: Picker): Promise<boolean> {
  const filter = { ...inCourse(owner), personId: owner.personId, id: ticket };
  const kept = await PickerTickets.findOne(filter).lean();
  return (kept && unseal('picker', kept.settings, pickerSettings)?.makesColumn) ?? false;
}

/** The answer to a Deep Linking request. The browser must post `jwt` as `JWT` within a minute. */
export async function deepLinkReturn(
  ticket: string,
  owner: Picker,
  quiz: LinkedQuiz,
): Promise<{ url: string; jwt: string }> {
  const waiting = await keptRequest(ticket, owner);
  if (waiting === null) {
    throw new Problem(
      'expired',
      'Your LMS is no longer waiting for a quiz. The quiz is saved: add the assignment again and choose it.',
    );
  }
  const { kept, settings } = waiting;
  const registration = await registrationOf(kept);
  const request = { deploymentId: kept.deploymentId, settings };
  const item = contentItem(quiz);
  const jwt = await signDeepLinkingResponse(registration, await signingKey(), request, item);
  return { url: settings.deep_link_return_url, jwt };
}
