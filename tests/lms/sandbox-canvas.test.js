import { sandboxDriver } from './sandbox-driver.js';
import { runSuite } from './suite.js';

await runSuite(sandboxDriver('canvas'));
