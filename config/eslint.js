import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const CORE = [
  'domain',
  'psychometrics',
  'archives',
  'materials',
  'authoring',
  'formats',
  'reports',
];
const SERVICES = [...CORE, 'plumbing', 'lms', 'store'];

/** What each folder of src/ may import, beside itself. See docs/architecture.md. */
const MAY_IMPORT = {
  domain: [],
  psychometrics: [],
  sandbox: [],
  browser: [],
  plumbing: ['domain'],
  archives: ['domain'],
  materials: ['domain', 'archives', 'plumbing'],
  formats: ['domain', 'archives'],
  authoring: ['domain', 'materials'],
  reports: ['domain', 'psychometrics'],
  lms: ['domain', 'plumbing'],
  store: ['domain', 'plumbing'],
  workflows: SERVICES,
  jobs: [...SERVICES, 'workflows'],
  web: [...SERVICES, 'workflows'],
  cli: [...SERVICES, 'workflows', 'jobs', 'web', 'sandbox'],
};

const importDirections = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const barred = Object.keys(MAY_IMPORT).filter((f) => f !== folder && !allowed.includes(f));
  const pattern = {
    regex: `^(\\.\\./)+(${barred.join('|')})/`,
    message: `${folder}/ may import only: ${allowed.join(', ') || 'packages'}.`,
  };
  return {
    files: [`src/${folder}/**/*.ts`],
    rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
});

const queryOn = (model) =>
  `CallExpression > MemberExpression[object.name=${model}][property.name=/^(find|count|distinct|exists|aggregate|update|delete|create|insert|bulk)/]`;

const queriesInStore = [
  { files: ['src/{workflows,jobs,cli}/**/*.ts'], model: '/^(Attempts|ItemVersions)$/' },
  { files: ['src/web/**/*.ts'], model: '/^(?!Handlebars)[A-Z]\\w+s$/' },
].map(({ files, model }) => ({
  files,
  rules: {
    'no-restricted-syntax': [
      'error',
      { selector: queryOn(model), message: 'Put this query in store/.' },
    ],
  },
}));

const LMS_NAME = '/^(canvas|moodle)(-self-hosted)?$/';

const lmsNames = {
  meta: { messages: { named: 'Ask the profile (lms/profiles/), not which LMS this is.' } },
  create: (context) => ({
    [`Literal[value=${LMS_NAME}], Property[key.name=${LMS_NAME}]`]: (node) =>
      context.report({ node, messageId: 'named' }),
  }),
};

const lmsNamesInProfiles = {
  files: ['src/**/*.ts'],
  ignores: [
    'src/lms/profiles/**',
    'src/domain/{launch,content-access}.ts',
    'src/{sandbox/**,cli/local-sandbox.ts}',
    // A page is drawn on a canvas.
    'src/materials/readers/pdf/pictures.ts',
    // "moodle" is also a file format.
    'src/{formats/**,domain/bank.ts,*/import-export/**}',
  ],
  plugins: { itemwise: { rules: { 'lms-names': lmsNames } } },
  rules: { 'itemwise/lms-names': 'error' },
};

const KIND_NAME = '/^(single|multiple|numeric|calculated|blanks|matching|essay)$/';

const kindNames = {
  meta: { messages: { named: "Ask the kind's module (domain/kinds/), not which kind this is." } },
  create: (context) => ({
    [`:matches(BinaryExpression, SwitchCase, CallExpression[callee.name=isKind]) > Literal[value=${KIND_NAME}]`]:
      (node) => context.report({ node, messageId: 'named' }),
  }),
};

const kindNamesInKinds = {
  files: ['src/**/*.ts'],
  // The kinds, and their codecs for files, the editor and the writers.
  ignores: [
    'src/domain/{kinds/**,choice-question.ts}',
    'src/{formats/banks,web/questions/forms,authoring}/**',
  ],
  plugins: { kinds: { rules: { 'kind-names': kindNames } } },
  rules: { 'kinds/kind-names': 'error' },
};

export default defineConfig(
  { ignores: ['dist/', '.itemwise/'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  { files: ['tests/browser/**/*.js'], languageOptions: { globals: globals.browser } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      'no-duplicate-imports': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  importDirections,
  queriesInStore,
  lmsNamesInProfiles,
  kindNamesInKinds,
);
