import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { scratchFolder } from './cli.js';
import { lendSessionToChromium } from './same-browser.js';

const UNWANTED_FEATURES = [
  'AimEnabled',
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'HttpsFirstBalancedModeAutoEnable',
  'HttpsUpgrades',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  'PaintHolding',
  'PreconnectToSearch',
];

// Canvas resizes and scrolls a frame just after it loads, which would move a click's target.
// Playwright holds a click back for as long as its target ignores the pointer.
const IGNORE_POINTER_UNTIL_SETTLED = `if (window !== top) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('body { pointer-events: none }');
  document.adoptedStyleSheets = [sheet];
  addEventListener('load', async () => {
    for (let paints = 0; paints < 4; paints++) await new Promise(requestAnimationFrame);
    document.adoptedStyleSheets = [];
  });
}`;

/** CHROMIUM_PATH, else a Chromium or Chrome on PATH, else Playwright's own download. */
export function findChromium() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map((name) =>
    which.sync(name, { nothrow: true }),
  );
  const candidates = [process.env.CHROMIUM_PATH, ...onPath, chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path));
}

/** A browser profile with "Block third-party cookies" on, as a person would set it. */
export async function openChromium(options = {}) {
  const profile = scratchFolder();
  mkdirSync(join(profile, 'Default'));
  const preferences = { profile: { cookie_controls_mode: 1, block_third_party_cookies: true } };
  writeFileSync(join(profile, 'Default', 'Preferences'), JSON.stringify(preferences));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    args: [
      '--disable-quic',
      '--disable-gpu',
      // This list replaces Playwright's, which also turns storage partitioning off as nobody's browser does.
      `--disable-features=${UNWANTED_FEATURES}`,
      // Until a frame in another process is first painted, a click on it goes to the page around it.
      '--disable-site-isolation-trials',
    ],
    viewport: { width: 1280, height: 900 },
    ...options,
  });
  await context.addInitScript(IGNORE_POINTER_UNTIL_SETTLED);
  context.setDefaultTimeout(60_000);
  // A test that goes straight to a session's address is the browser that launched it.
  const lend = (page) => {
    const goto = page.goto.bind(page);
    page.goto = (url, how) => lendSessionToChromium(context, url).then(() => goto(url, how));
  };
  context.on('page', lend).pages().forEach(lend);
  return context;
}

/** Saves a picture of the page when SCREENSHOTS names a folder. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  // A cross-site frame is painted only where it is inside the window.
  const size = page.viewportSize();
  await page.waitForTimeout(300);
  const height = await page.evaluate('document.documentElement.scrollHeight');
  await page.setViewportSize({ ...size, height: Math.min(height, 2400) });
  await page.waitForTimeout(300);
  await page.screenshot({ path: join(folder, `${name}.png`) });
  await page.setViewportSize(size);
}
