// Where unsent answers wait on the device, so that they outlive the page.

export interface Keeping {
  /** The values whose names start so, by name. */
  all(prefix: string): Map<string, string>;
  /** Whether there was room. If not, any earlier value is gone too. */
  put(name: string, value: string): boolean;
  remove(name: string): void;
}

const inStorage = (storage: Storage): Keeping => ({
  all: (prefix) =>
    new Map(Object.entries<string>(storage).filter(([name]) => name.startsWith(prefix))),
  put(name, value) {
    try {
      storage.setItem(name, value);
      return true;
    } catch {
      storage.removeItem(name);
      return false;
    }
  },
  remove: (name) => storage.removeItem(name),
});

const COOKIE = 'Path=/; Secure; SameSite=None; Partitioned';
const COOKIE_SECONDS = 3 * 86_400;
/** Cookies go with every request, and proxies refuse a header of 8 kB. */
const COOKIE_ROOM = 6000;

const inCookies: Keeping = {
  all: (prefix) =>
    new Map(
      document.cookie
        .split('; ')
        .filter((pair) => pair.startsWith(prefix))
        .map((pair) => [pair.slice(0, pair.indexOf('=')), pair.slice(pair.indexOf('=') + 1)]),
    ),
  put(name, value) {
    this.remove(name);
    if (document.cookie.length + name.length + value.length > COOKIE_ROOM) return false;
    document.cookie = `${name}=${value}; Max-Age=${COOKIE_SECONDS}; ${COOKIE}`;
    return this.all(name).get(name) === value;
  },
  remove(name) {
    document.cookie = `${name}=; Max-Age=0; ${COOKIE}`;
  },
};

/** A browser that blocks third-party cookies may deny a frame everything but partitioned ones. */
export function openKeeping(): Keeping {
  try {
    return inStorage(localStorage);
  } catch {
    return inCookies;
  }
}
