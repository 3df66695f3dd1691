// A class too large to launch one by one: its records are copies of one real student's.
import { newId } from '#itemwise/plumbing/ids';
import { range } from '#itemwise/psychometrics/arithmetic';
import { Attempts } from '#itemwise/store/attempts';
import { Grades } from '#itemwise/store/grades';
import { Members } from '#itemwise/store/members';
import { inCourse } from '#itemwise/store/model';

export async function addStudents(scope, count, random) {
  const students = range(count).map(() => ({ personId: newId(), skill: random() }));
  await Members.insertMany(
    students.map(({ personId }) => ({
      ...{ ...scope, personId, role: 'student', lmsId: newId(), name: `Student ${newId()}` },
    })),
  );
  return students;
}

/** Nearly all sit the quiz. Each knows a share of its answers, and guesses the rest. */
export async function copyAttempt(real, students, random) {
  const answersOf = (skill) =>
    real.shown.map(({ itemId, order, key }) => {
      const guess = order[Math.floor(random() * order.length)];
      const response = random() < skill ? key.accepted[0] : guess;
      return [itemId, { ...Object.values(real.answers)[0], response }];
    });
  const sitters = students.filter(() => random() > 0.02);
  await Attempts.collection.insertMany(
    sitters.map(({ personId, skill }) => ({
      ...{ ...real, id: newId(), personId, rescoreId: null },
      answers: Object.fromEntries(answersOf(skill)),
    })),
  );
  const delivered = { linkId: real.linkId, state: 'delivered', inGradebook: 0.5 };
  const grade = new Grades({ ...inCourse(real), ...delivered }).toObject();
  delete grade._id;
  await Grades.collection.insertMany(sitters.map(({ personId }) => ({ ...grade, personId })));
}
