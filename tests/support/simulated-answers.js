import { seededRandom } from '#itemwise/domain/random';
import { takeQuiz } from './quiz.js';

/**
 * Has students of evenly spread ability take a quiz of typed questions. They know the option
 * that starts with "right" by a 2PL, whatever the quiz's key says. Gives each one's choices.
 */
export async function sitByAbility(lms, quiz, students, discriminationOf = () => 2) {
  const random = seededRandom(3);
  const sheets = [];
  for (const [place, student] of students.entries()) {
    const ability = 4 * ((place + 0.5) / students.length - 0.5);
    const words = new Map();
    await takeQuiz(lms, quiz, student, (n) => {
      const knows = () =>
        random() < 1 / (1 + Math.exp(-discriminationOf(n) * (ability + 0.9 - 0.2 * n)));
      if (!words.has(n))
        words.set(n, knows() ? 'right' : ['wrong', 'worse', 'worst'][Math.floor(3 * random())]);
      return words.get(n);
    });
    sheets.push(words);
  }
  return sheets;
}
