import { routes } from '#itemwise/web/routes';
import { baseOf } from '../support/quiz.js';

export const getRoutes = routes.filter(({ method }) => method === 'get');

/** Gives `urlOf(route)`: the route's address in a busy quiz, for somebody who may use it. */
export async function addressesIn(lms, busy) {
  const { person, course, activity } = busy.quiz;
  const teacher = baseOf(await lms.launch({ person, course, activity }));
  const admin = baseOf(await lms.launch({ person: lms.sample.admin, course }));
  const bases = { take: busy.studentBase, admin };
  return (route) => (bases[route.path.split('/')[1]] ?? teacher) + busy.pathOf(route);
}
