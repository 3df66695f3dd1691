import { once } from 'node:events';
import { createServer, request as send } from 'node:http';

/** Hands each request to the next port in turn, with no health checks and no retries. */
export async function startBalancer(ports) {
  let turn = 0;
  const server = createServer({ keepAliveTimeout: 120_000 }, (request, response) => {
    const { method, url: path, headers } = request;
    const port = ports[turn++ % ports.length];
    const forwarded = send({ host: '127.0.0.1', port, method, path, headers }, (reply) => {
      reply.on('error', () => response.destroy());
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    forwarded.on('error', () =>
      response.headersSent ? response.destroy() : response.writeHead(502).end(),
    );
    request.pipe(forwarded);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://localhost:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
