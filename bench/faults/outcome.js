// What the drill left in the database, the gradebook and the mailbox, beside what people were told.
import { sum } from '#itemwise/psychometrics/arithmetic';
import { Attempts } from '#itemwise/store/attempts';
import { AuditEntries } from '#itemwise/store/audit';
import { CourseCalibrations } from '#itemwise/store/calibrations';
import { Courses } from '#itemwise/store/courses';
import { Grades } from '#itemwise/store/grades';
import { ItemVersions } from '#itemwise/store/items';
import { Quizzes } from '#itemwise/store/quizzes';

const exactly = (count) => ({ atLeast: count, atMost: count });
const lastChoices = ({ acknowledged }) => [
  ...new Map(acknowledged.map((choice) => [choice.question, choice])).values(),
];

/** In the order in which a grade passes through them, so that none slips between two reads. */
export async function gradesSettled(scope) {
  const marked = { ...scope, rescoreId: { $type: 'string' } };
  if ((await Attempts.exists(marked)) || (await Quizzes.exists(marked))) return false;
  return !(await Grades.exists({ ...scope, state: 'sending' }));
}

/** A choice is lost if the attempt's history lacks it, or if it was final and does not stand. */
function lostBy(student, attempt) {
  const final = lastChoices(student);
  return student.acknowledged.filter((choice) => {
    const isIt = (stored) =>
      stored?.response === choice.optionId && stored.answeredAt === choice.chosenAt;
    if (!attempt?.history.some(isIt)) return true;
    return final.includes(choice) && !isIt(attempt.answers[choice.itemId]);
  }).length;
}

async function reportAnswers(figure, { scope, quiz, students }) {
  const attempts = await Attempts.find({ ...scope, quizId: quiz.id });
  const attemptOf = ({ attemptId }) => attempts.find(({ id }) => id === attemptId);
  figure('answers acknowledged', sum(students.map(({ acknowledged }) => acknowledged.length)));
  figure('saves that were sent again', sum(students.map(({ resent }) => resent)), { atLeast: 1 });
  const lost = sum(students.map((student) => lostBy(student, attemptOf(student))));
  figure('acknowledged answers lost', lost, { atMost: 0 });
  figure('attempts', attempts.length, exactly(students.length));
}

export function reportGrades(figure, { lms, quiz, students }) {
  const gradeOf = ({ person }) => lms.grade(quiz.activity, person);
  // Each question is worth a point, and the regrade gave everyone the first.
  const earned = (student) =>
    lastChoices(student).filter(({ word, question }) => word === 'right' || question === 1).length;
  const right = students.filter((one) => Math.abs(gradeOf(one)?.score - earned(one)) < 1e-6);
  figure('grades in the LMS and right', right.length, { atLeast: students.length });
  const extra = students.filter((student) => gradeOf(student)?.attempts > 1);
  figure('students charged a second Canvas attempt', extra.length, { atMost: 0 });
}

async function reportEffects(figure, { scope, quiz, draft, asked, mails, startedAt }) {
  figure('assignments made for one publishing', quiz.course.activities.length - 2, exactly(1));
  const { entries } = await Quizzes.findOne({ ...scope, id: draft.id });
  const written = await ItemVersions.countDocuments({ ...scope, 'author.kind': 'model' });
  figure('questions that the writing job stored', written, exactly(asked));
  figure('questions that it added to the quiz', entries.length - 1, exactly(asked));
  const audited = await AuditEntries.countDocuments({ ...scope, at: { $gt: startedAt } });
  figure('audit entries for one publishing and one regrade', audited, exactly(2));
  figure('digests', mails.length, exactly(1));
}

async function reportNight(figure, { scope, client, startedAt }) {
  // The replication log shows every write, also one that a later write replaced.
  const summaries = await client
    .db('local')
    .collection('oplog.rs')
    .countDocuments({ ns: 'itemwise.institutionSummaries', wall: { $gt: startedAt } });
  figure("times that the night's calibration completed", summaries, exactly(1));
  const since = { $gt: startedAt };
  const calibrated = await CourseCalibrations.exists({ ...scope, state: 'idle', readAt: since });
  const collected = await Courses.exists({ ...scope, collectedAt: since });
  figure('courses calibrated and collected', calibrated && collected ? 1 : 0, exactly(1));
  const left = await client.db('itemwise').collection('jobs').countDocuments();
  figure('jobs unfinished or failed', left, { atMost: 0 });
}

export async function reportOutcome(figure, drill) {
  await reportAnswers(figure, drill);
  reportGrades(figure, drill);
  await reportEffects(figure, drill);
  await reportNight(figure, drill);
  figure('processes that ended by themselves', drill.crashes(), { atMost: 0 });
}
