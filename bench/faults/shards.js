// `npm run bench -- faults shards`: the shard keys of docs/scaling.md, with one course cut across two shards.
import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import { seededRandom } from '#itemwise/domain/random';
import { database } from '#itemwise/plumbing/database';
import { findMongod } from '#itemwise/plumbing/find-mongod';
import { Attempts } from '#itemwise/store/attempts';
import { QuizReports } from '#itemwise/store/reports';
import { WritingJobs } from '#itemwise/store/writing-jobs';
import { sendDueDigests } from '#itemwise/workflows/reports/digest';
import { queueEmptied } from '../../tests/calibration/queue.js';
import { regrade } from '../../tests/support/quiz.js';
import { PATIENCE_MS, startReplicaSet, startServer } from '../../tests/support/replica-set.js';
import { withInstall } from './install.js';
import { gradesSettled, reportGrades } from './outcome.js';
import { answerAll, openCourse, requestWriting, shown, sitAtOnce, until } from './people.js';

const CLASS_SIZE = 60;
const random = seededRandom(3);

async function documentedKeys() {
  const page = await readFile(new URL('../../docs/scaling.md', import.meta.url), 'utf8');
  return [...page.matchAll(/shardCollection\('itemwise\.(\w+)', (\{.*?\})/g)].map(
    ([, name, key]) => [name, JSON.parse(key.replace(/(\w+):/g, '"$1":'))],
  );
}

async function startCluster() {
  const config = await startReplicaSet('config', 1, ['--configsvr']);
  const shard = await startReplicaSet('shard', 1, ['--shardsvr']);
  const mongos = (await findMongod()).replace(/mongod$/, 'mongos');
  const router = await startServer(mongos, ['--configdb', `config/${config.hosts}`]);
  await router.command({ transitionFromDedicatedConfigServer: 1 });
  await router.command({ addShard: `shard/${shard.hosts}` });
  await router.command({ enableSharding: 'itemwise', primaryShard: 'config' });
  await router.command({ balancerStop: 1 });
  return {
    router,
    uri: `mongodb://${router.host}/itemwise`,
    close: () => Promise.all([router.kill(), shard.close(), config.close()]),
  };
}

/** Shards a collection, and moves the upper half of it to the second shard. */
async function cutInTwo({ router }, [name, key]) {
  await router.command({ shardCollection: `itemwise.${name}`, key });
  const projection = { ...key, _id: 0 };
  const records = await database().collection(name).find({}, { projection }).sort(key).toArray();
  const middle = records[records.length >> 1];
  const min = Object.fromEntries(Object.keys(key).map((field) => [field, middle[field]]));
  await router.command({ moveRange: `itemwise.${name}`, min, toShard: 'shard' });
}

async function recalibrate({ quiz }) {
  shown(await quiz.post('/report/recalibrate'));
  await queueEmptied(PATIENCE_MS);
}

async function check(figure, { lms }, cluster) {
  const course = await openCourse(lms, CLASS_SIZE);
  const { scope, quiz, students } = course;
  const [late, ...others] = students;
  const sit = (some) => pLimit(4).map(some, (student) => sitAtOnce(student, random));
  const write = async (lecture, done) => {
    await requestWriting(course, lecture, 2);
    await until(
      async () => (await WritingJobs.countDocuments({ ...scope, state: 'done' })) === done,
    );
  };
  await Promise.all([sit(others.slice(0, 20)), write('geology/lecture-1-minerals.pdf', 1)]);
  await recalibrate(course);

  const keys = await documentedKeys();
  for (const entry of keys) await cutInTwo(cluster, entry);
  figure('collections sharded beside their unique indexes', keys.length, { atLeast: 1 });

  await Promise.all([sit(others.slice(20)), write('geology/lecture-2-igneous-rocks.docx', 2)]);
  await late.start(await late.launch());
  await answerAll(late, random);
  const attempt = { ...scope, id: late.attemptId };
  await Attempts.updateOne(attempt, { deadline: new Date(0) });
  await until(() => Attempts.exists({ ...attempt, timedOut: true }));
  await regrade(quiz, 1, { rule: 'credit' });
  await recalibrate(course);
  await sendDueDigests();
  await until(() => gradesSettled(scope));

  reportGrades(figure, { ...course, lms });
  const report = await QuizReports.findOne({ ...scope, quizId: quiz.id });
  figure('students in the report', report.students, { atLeast: CLASS_SIZE });
  const shardsFor = async (filter) =>
    (await Attempts.collection.find(filter).explain()).queryPlanner.winningPlan.shards.length;
  figure("shards that hold the course's attempts", await shardsFor(scope), { atLeast: 2 });
  figure('shards that a save goes to', await shardsFor(attempt), { atMost: 1 });
}

export async function shards(figure) {
  const cluster = await startCluster();
  await withInstall(cluster, 1, (install) => check(figure, install, cluster));
}
