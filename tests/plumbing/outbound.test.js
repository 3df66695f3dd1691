import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { after, test } from 'node:test';
import { z } from 'zod';
import { classifyAddress } from '#itemwise/plumbing/addresses';
import { send } from '#itemwise/plumbing/http';
import { seal, unseal } from '#itemwise/plumbing/secrets';
import { configure } from '#itemwise/plumbing/settings';

const env = { PUBLIC_URL: 'http://localhost:4100', ITEMWISE_SECRET: 'x'.repeat(32) };

let connections = 0;
const server = createServer((request, response) => {
  if (request.url === '/moved') response.writeHead(302, { location: '/large' }).end();
  else if (request.url === '/large') response.end(Buffer.alloc(3 * 2 ** 20));
}).on('connection', () => connections++);
await once(server.listen(0, '127.0.0.1'), 'listening');
after(() => server.close().closeAllConnections());
const { port } = server.address();

test('by default a private address is refused before any connection, by number or by name', async () => {
  configure(env);
  for (const origin of [
    'http://127.0.0.1',
    'https://127.0.0.1',
    'https://localhost',
    'http://localhost',
    'https://2130706433',
    'https://0x7f.1',
    'https://[::ffff:127.0.0.1]',
  ]) {
    await assert.rejects(send(`${origin}:${port}/large`), /ALLOW_PRIVATE_ADDRESSES/);
  }
  assert.equal(connections, 0);
});

// Only ever classified: nothing is sent to these.
const ADDRESSES = {
  public: '8.8.8.8 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8',
  private: `0.0.0.0 127.8.0.1 10.0.0.1 172.16.0.1 192.168.0.1 100.64.0.1 198.18.0.1 224.0.0.1
    255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fec0::1 ff02::1`,
  barred: '169.254.169.254 ::ffff:169.254.169.254 fe80::1 fd00:ec2:0::254 100.100.100.200',
};

test('addresses are told apart in each of their spellings', () => {
  for (const [kind, addresses] of Object.entries(ADDRESSES)) {
    for (const address of addresses.split(/\s+/))
      assert.equal(classifyAddress(address), kind, address);
  }
});

test('a call follows no redirect, and ends at its limits of size and time', async () => {
  configure({ ...env, ALLOW_PRIVATE_ADDRESSES: 'true' });
  const origin = `http://127.0.0.1:${port}`;
  assert.equal((await send(`${origin}/moved`)).status, 302);
  await assert.rejects(send(`${origin}/large`, { maxBytes: 2 ** 20 }), { kind: 'too-large' });
  await assert.rejects(send(`${origin}/silent`, { timeoutMs: 50 }), { kind: 'upstream' });
});

test('a sealed value opens only for its purpose and under its secret', () => {
  configure(env);
  const sealed = seal('one', 'value');
  assert.equal(unseal('one', sealed, z.string()), 'value');
  assert.equal(unseal('other', sealed, z.string()), null);
  configure({ ...env, ITEMWISE_SECRET: 'y'.repeat(32) });
  assert.equal(unseal('one', sealed, z.string()), null);
});

test('bad settings are all named, and no secret has a default', () => {
  assert.throws(
    () => configure({ PUBLIC_URL: 'https://localhost/path', TIME_ZONE: 'Mars/Olympus', PORT: '' }),
    /PUBLIC_URL: give only.*ITEMWISE_SECRET is not set.*TIME_ZONE: not a time zone/,
  );
});
