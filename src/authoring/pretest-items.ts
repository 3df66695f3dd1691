import type { ChoiceQuestion } from '../domain/choice-question.js';

/**
 * The built-in pre-test of quantitative reasoning. Courses share a scale through these very words,
 * so a change to a question makes it a new one with no history.
 */
export const PRETEST_QUESTIONS: (ChoiceQuestion & { concept: string })[] = [
  {
    concept: 'Proportion',
    stem: 'A recipe for 4 people uses 300 g of rice. How much rice does it take for 10 people?',
    options: ['600 g', '750 g', '900 g', '1,200 g'],
    answer: 1,
  },
  {
    concept: 'Percentages',
    stem: 'A price rises by 20% and later falls by 20%. How does the final price compare with the first?',
    options: ['It is 4% lower', 'It is the same', 'It is 2% higher', 'It is 4% higher'],
    answer: 0,
  },
  {
    concept: 'Averages',
    stem: 'A group of 10 students has a mean score of 80, and a group of 30 has a mean score of 60. What is the mean score of all 40?',
    options: ['75', '70', '68', '65'],
    answer: 3,
  },
  {
    concept: 'Rates',
    stem: 'One pump empties a tank in 3 hours, and another in 6 hours. How long do they take together?',
    options: ['1.5 hours', '4.5 hours', '2 hours', '2.5 hours'],
    answer: 2,
  },
  {
    concept: 'Probability',
    stem: 'A fair coin is tossed three times. What is the probability of at least one head?',
    options: ['3/8', '1/2', '3/4', '7/8'],
    answer: 3,
  },
  {
    concept: 'Growth',
    stem: 'A colony doubles in size every 3 hours, and has 400 cells at noon. How many did it have at 3 o’clock that morning?',
    options: ['25', '50', '100', '133'],
    answer: 1,
  },
  {
    concept: 'Scale',
    stem: 'Every edge of a cube is made twice as long. How many times as large does its volume become?',
    options: ['2', '4', '8', '16'],
    answer: 2,
  },
  {
    concept: 'Linear models',
    stem: 'Plan A costs 12 a month plus 2 for each visit. Plan B costs 5 for each visit and nothing more. At how many visits a month do they cost the same?',
    options: ['4', '6', '7', '12'],
    answer: 0,
  },
  {
    concept: 'Conditional probability',
    stem: 'Of 1,000 people, 10 have a disease. A test is positive for all 10, and also for 40 people who do not have it. What share of those who test positive have the disease?',
    options: ['1%', '20%', '25%', '96%'],
    answer: 1,
  },
  {
    concept: 'Summaries of data',
    stem: 'Five people earn 20, 22, 25, 28 and 30 an hour. The highest wage then rises to 80. What happens to the mean and the median?',
    options: ['Both rise', 'Neither changes', 'Only the mean rises', 'Only the median rises'],
    answer: 2,
  },
];
