import { groupBy } from '../../domain/grouping.js';
import { sum } from '../../psychometrics/arithmetic.js';
import { bandOf } from '../../psychometrics/item-groups.js';
import { byName } from '../../reports/answer-log.js';
import { showsDiscrimination, type FindingKind } from '../../reports/findings.js';
import { explain, isFault } from '../../reports/flags.js';
import { NOT_CONVERGED, type ReportedItem } from '../../reports/report.js';
import { verdictOn } from '../../reports/verdict.js';
import { REMEDIES } from '../../reports/warnings.js';
import type { FileQuiz } from './analyse-file.js';
import type { FileAnalysis } from './fit-file.js';
import { notesOn } from './read-file.js';

/** What `itemwise analyze --json` prints. docs/reports.md lists the fields. */
export function fileJson(analysis: FileAnalysis): object {
  const { answers, takers, fit, quizzes, scales, comparison, understood } = analysis;
  const { converged } = fit.diagnostics;
  const uses = groupBy(
    quizzes.flatMap(({ items }) => items),
    ({ item }) => item,
  );
  return {
    students: understood.students,
    responses: answers.correct.length,
    items: answers.items.map(({ id }) => overQuizzes(uses.get(id)!)),
    quizzes: quizzes.map((quiz) => quizJson(quiz, (item) => answers.items[item]!.id)),
    abilities: converged
      ? takers
          .map(({ student, course, term }, at) => ({
            student,
            course: course || undefined,
            term: term || undefined,
            ...fit.abilities[at],
          }))
          .sort((one, other) => byName(one.student, other.student))
      : null,
    hyperparameters: converged ? fit.hyper : null,
    scales,
    groups: comparison.groups.map(({ group, items, a, b, bands, quizzes: made }) => ({
      group,
      items,
      a,
      b,
      bands,
      peak: made?.peak ?? null,
    })),
    differences: comparison.differences,
    diagnostics: { ...fit.diagnostics, reason: converged ? null : NOT_CONVERGED },
    understood,
    notes: notesOn(understood),
  };
}

/** An item's classical figures in each quiz that uses it, weighted by its students there. */
function overQuizzes(uses: ReportedItem[]): object {
  const average = (field: 'p' | 'pointBiserial' | 'discriminatingPower'): number | null => {
    const known = uses.filter((use) => use[field] !== null);
    const students = sum(known.map(({ n }) => n));
    return students === 0 ? null : sum(known.map((use) => (use.n / students) * use[field]!));
  };
  const { item, a, b, steps = null } = uses[0]!;
  const byKind = groupBy(
    uses.toSorted((one, other) => other.n - one.n).flatMap(flagsOf),
    ({ kind }) => kind,
  );
  return {
    item,
    n: sum(uses.map(({ n }) => n)),
    p: average('p'),
    pointBiserial: average('pointBiserial'),
    discriminatingPower: average('discriminatingPower'),
    a,
    b,
    steps,
    band: a && showsDiscrimination(...uses) ? bandOf(a.median) : null,
    ...flagsAndHints([...byKind.values()].map(([ofLargestClass]) => ofLargestClass)),
  };
}

interface Flag {
  kind: FindingKind;
  message: string;
  suggestedKey: string | null;
}

function flagsAndHints(all: Flag[]): { flags: Flag[]; hints: Flag[] } {
  return { flags: all.filter(isFault), hints: all.filter((flag) => !isFault(flag)) };
}

function flagsOf(item: ReportedItem): Flag[] {
  return item.findings.map((finding) => ({
    kind: finding.kind,
    message: explain(finding, item).message,
    suggestedKey: finding.kind === 'wrong-key' ? item.options[finding.option]!.label : null,
  }));
}

function quizJson(report: FileQuiz, idOf: (item: number) => string): object {
  const { quiz, term, statistics, items, drift, exams } = report;
  const { students, meanScore, kr20, reliability, reason, sem, model, warnings = [] } = statistics;
  return {
    quiz,
    term: term || undefined,
    students,
    meanScore,
    kr20,
    reliability,
    reason,
    sem,
    verdict: verdictOn(report).sentence,
    warnings: warnings.map(({ kind, message }) => ({
      kind,
      message: `${message} ${REMEDIES[kind]}`,
    })),
    peak: model?.peak ?? null,
    information: model?.curve ?? null,
    checks: model?.checks ?? null,
    items: items.map((item) => ({
      item: item.item,
      n: item.n,
      unreached: item.unreached ?? 0,
      p: item.p,
      pointBiserial: item.pointBiserial,
      discriminatingPower: item.discriminatingPower,
      omitted: item.choices?.omitted ?? null,
      options:
        item.choices?.options.map((tally, at) => ({ option: item.options[at]!.label, ...tally })) ??
        null,
      fit: item.fit && { rmsd: item.fit.rmsd, z: item.fit.z },
      drift: drift.get(item.item) ?? null,
      ...flagsAndHints(flagsOf(item)),
    })),
    exams: exams.map((exam) => ({ ...exam, items: exam.items.map(idOf) })),
  };
}
