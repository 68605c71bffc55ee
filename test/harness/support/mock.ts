import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Answer, Driver, Message, ModelRequest } from './driver.ts';

const serverEvent = (event: Message): string =>
  `${event.type ? `event: ${event.type}\n` : ''}data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`;

/** Serves the driver's model API on loopback, and nothing else. */
export async function startMock(driver: Driver, answer: (request: ModelRequest) => Promise<Answer>) {
  const server = createServer(async (request, response) => {
    const path = request.url?.split('?')[0] ?? '';
    const isModelApi = typeof driver.endpoint === 'string' ? path === driver.endpoint : driver.endpoint.test(path);
    const body = isModelApi && (await json(request).catch(() => undefined));
    if (!body) return response.writeHead(404).end();
    const events = driver.stream(await answer(driver.read(body, request.headers, path)), body);
    if (driver.isStreamed?.(body, path) === false)
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(events[0]));
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverEvent).join(''));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
