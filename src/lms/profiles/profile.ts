import type { ContentAccess } from '../../domain/content-access.js';
import type { Platform } from '../../domain/platform.js';
import type { Score } from '../gradebook/scores.js';
import type { Configuration, RegistrationOffer } from '../install/openid.js';
import type { Claims, PickerSettings } from '../launch/claims.js';
import type { BankFormat } from '../../domain/bank.js';
import type { LmsLimits, Sections } from '../../domain/launch.js';

/** What an administrator enters so that Itemwise may read course content. */
export interface Credentials {
  apiKey?: { id: string; secret: string };
  serviceToken?: string;
}

/** How an LMS speaks LTI. `standard.ts` gives what the LTI specifications say. */
export interface Profile {
  // Registration

  /** What Itemwise asks each launch to carry, by the name under which it arrives. */
  customParameters: Record<string, string>;
  /** What Dynamic Registration says of where Itemwise appears. */
  placements(launchUrl: string): object;
  /** Whether an issuer serves many schools, and so is not the address of any. */
  isSharedIssuer: (issuer: string) => boolean;
  /** The school behind an offer to register. */
  schoolOf(
    configuration: Configuration,
    offer: RegistrationOffer,
  ): Promise<{ apiBaseUrl: string; siteGuid?: string }>;
  /** Whether one key can sign for several schools, so that each launch must show whose it is. */
  sharesKeys: boolean;

  // Launches

  /** The ids by which the LMS's own API knows the course and the person. */
  apiIds(claims: Claims): { course: string | null; person: string | null };
  limitsOf(claims: Claims): LmsLimits;
  /** From the custom values of a launch or of a roster's entry. Null if they do not say. */
  sectionsOf(custom: Claims['custom']): Sections | null;
  /** Whether somebody else is acting as the person. */
  isMasquerade(claims: Claims): boolean;
  /** Whether the launch is of a link that somebody placed in the course. */
  isPlacedLink(claims: Claims): boolean;
  /** The module that a Deep Linking request adds to, by the id that its listing gives. */
  moduleOf(settings: PickerSettings): string | null;
  /** Whether a graded link can be launched apart from its assignment, with no line item or dates. */
  launchesApartFromAssignment: boolean;

  // Grades and rosters

  /** Whether a picker gives its activity a gradebook column, even if none is asked for. */
  pickerMakesColumn(claims: Claims): boolean;
  /** Why an assignment cannot be worth these points, or null. */
  pointsFault(points: number): string | null;
  /** What makes a line item an assignment that opens an address. Null if nothing can. */
  assignmentFields: ((url: string) => object) | null;
  /** What a score carries beside the standard's fields. */
  scoreFields(score: Score): object;
  /** Whether a score that says marking is pending can leave the gradebook's grade in place. */
  pendingKeepsGrade: boolean;
  /** Whether a score that was accepted is certainly stored. */
  storesWhatItAccepts: boolean;
  /** Whether grades keep their share of an assignment when its points change. */
  rescalesGrades: boolean;
  /** Whether the LMS's own API knows a person by their LTI id. */
  hasOneIdForPeople: boolean;
  /** A status that a locked grade shares with a passing fault. */
  lockedStatus: number | null;
  rosterShowsAllStaff: boolean;
  /** Where the roster also gives each person's sections, if it can. */
  rosterAddress(rosterUrl: string, contextId: string): string;

  /** The format in which the LMS imports questions best. */
  bankFormat: BankFormat;

  /** Sentences for administrators, in the words of the LMS's own pages. */
  advice: {
    firstLaunch: string;
    /** Where a service is switched on. */
    services: string;
    /** When the token address answers with something other than a token or a reason. */
    noToken(platform: Platform): string;
  };
}

/** Where a product keeps its LTI endpoints, which the standard leaves open. */
export interface SiteLayout {
  paths: { auth: string; token: string; jwks: string };
  /** From any address inside a site. `host` is what the paths are added to. */
  locate: (address: URL, hosted: boolean) => { apiBaseUrl: string; issuer: string; host: string };
}

/** An LMS that Itemwise supports: the standard, its departures, and what LTI leaves open. */
export interface ProductProfile extends Profile {
  site: SiteLayout;
  /** How to read course content. */
  content: {
    /** What the credentials are called. */
    credential: string;
    /** An API key acts for each teacher who consents; a service token acts for itself. */
    takes: keyof Credentials;
    accessFrom(baseUrl: string, credentials: Credentials): ContentAccess | undefined;
  };
}
