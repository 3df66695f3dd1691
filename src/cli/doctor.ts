import { checkPause, PAUSED } from '../store/restoring.js';
import { checkInstallation, checkRegistration, type Check } from '../workflows/install/checks.js';
import { listInstitutions } from '../workflows/install/institutions.js';
import { describeRegistration, NO_INSTITUTIONS } from './admin.js';
import { withServices } from './services.js';

interface Section {
  title: string;
  checks: Check[];
}

async function examine(): Promise<Section[]> {
  if (await checkPause())
    return [{ title: 'Itemwise', checks: [{ name: 'Restore', state: 'fails', message: PAUSED }] }];
  const own = await checkInstallation();
  const sections: Section[] = [];
  for (const { name, registrations } of await listInstitutions()) {
    for (const registration of registrations) {
      const title = `${name}: ${describeRegistration(registration)}`;
      sections.push({ title, checks: await checkRegistration(registration) });
    }
  }
  if (sections.length === 0) own.push({ name: 'LMS', state: 'to do', message: NO_INSTITUTIONS });
  return [{ title: 'Itemwise', checks: own }, ...sections];
}

const summary = ({ title, checks }: Section): string =>
  [title, ...checks.map((check) => `  ${check.state}  ${check.name}: ${check.message}`)].join('\n');

/** Exits with 1 if a connection fails. A step not yet taken is no failure. */
export async function doctor(json: boolean): Promise<void> {
  const sections = await withServices(examine);
  console.log(json ? JSON.stringify({ sections }, null, 2) : sections.map(summary).join('\n\n'));
  if (sections.some(({ checks }) => checks.some(({ state }) => state === 'fails'))) {
    process.exitCode = 1;
  }
}
