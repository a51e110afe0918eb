import { once } from 'node:events';
import { createServer as createHttpServer, request as httpRequest } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { connect, createServer as createTcpServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/*
 * Loopback proxies that stand before a real server and inject faults. Each asks `decide` about every message, and
 * passes it on untouched where that gives nothing. A fault is one of:
 *
 *   { kind: 'cut' | 'reset' | 'stall', stage }   close cleanly, reset, or go silent
 *   { kind: 'answer', status, body, headers, stage }   HTTP only: answer in the server's place
 *   { kind: 'rewrite', rewrite(body) }   HTTP only: change the server's answer
 *
 * `stage` is 'request' (the server never sees it; the default), 'response' (the server acts, and its answer is lost)
 * or 'body' (half of the answer arrives). `decide` may be async, to hold a message back.
 */

export const connectionFaults = ['cut', 'reset', 'stall'].flatMap((kind) =>
  ['request', 'response', 'body'].map((stage) => ({ kind, stage })),
);

export const gatewayFaults = [429, 502, 503, 504, 200].flatMap((status) =>
  (status === 429 ? ['request'] : ['request', 'response']).map((stage) => ({
    kind: 'answer',
    stage,
    status,
    headers: { 'content-type': 'text/html' },
    body: `<html><body><h1>Gateway page ${status}</h1></body></html>`,
  })),
);

export const faultName = ({ kind, status, stage = 'request' }) => `${status ?? kind} at the ${stage}`;

/** Numbers in [0, 1) that depend on the seed alone. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function breakSocket(socket, kind) {
  if (kind === 'cut') socket.end();
  if (kind === 'reset') socket.resetAndDestroy();
}

/** Listens until the current test ends. `url` is the target's, with the proxy's port. */
export async function listenOnLoopback(server, target) {
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const close = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(close);
  return { port, close, url: target.replace(/(\/\/[^/]*):\d+/, `$1:${port}`), connections: () => sockets.size };
}

function addressOf(target) {
  const [, host, port] = /\/\/(?:[^/]*@)?([^/:]+):(\d+)/.exec(target);
  return { host, port: Number(port) };
}

/**
 * `decide` gets { index, method, path, headers, body }, and `requests` keeps them all. The Host header is passed on,
 * so that Trino's links lead back through the proxy. With `tls`, the proxy ends TLS as a gateway does.
 */
export async function startHttpProxy(target, decide = () => undefined, tls = undefined) {
  const requests = [];

  async function forward({ method, path, headers }, body) {
    const upstream = httpRequest({
      ...addressOf(target),
      method,
      path,
      headers: { ...headers, 'accept-encoding': 'identity' },
    });
    const [answer] = await once(upstream.end(body), 'response');
    const { 'transfer-encoding': _chunked, 'content-length': _length, ...kept } = answer.headers;
    return { status: answer.statusCode, headers: kept, body: await buffer(answer) };
  }

  async function serve(incoming, outgoing) {
    const body = await buffer(incoming);
    const { method, url: path, headers, socket } = incoming;
    const request = { index: requests.length, method, path, headers, body: body.toString() };
    requests.push(request);
    const fault = await decide(request);
    const reachesServer = !fault || fault.kind === 'rewrite' || (fault.stage ?? 'request') !== 'request';
    const real = reachesServer ? await forward(request, body) : undefined;
    if (!fault || fault.kind === 'answer' || fault.kind === 'rewrite') {
      const answer = fault?.kind === 'answer' ? fault : real;
      outgoing.writeHead(answer.status, answer.headers).end(fault?.rewrite?.(String(real.body)) ?? answer.body);
    } else if (fault.stage === 'body' && real.body.length > 0) {
      outgoing.writeHead(real.status, { ...real.headers, 'content-length': real.body.length });
      outgoing.write(real.body.subarray(0, real.body.length >> 1), () => breakSocket(socket, fault.kind));
    } else {
      breakSocket(socket, fault.kind);
    }
  }

  const handle = (incoming, outgoing) => serve(incoming, outgoing).catch(() => incoming.socket.destroy());
  const server = tls ? createHttpsServer(tls, handle) : createHttpServer(handle);
  return { ...(await listenOnLoopback(server, target)), requests };
}

/** For any protocol, TLS too. `decide` gets { index, connection, data } for each chunk that the client sends. */
export async function startTcpProxy(target, decide = () => undefined) {
  const chunks = [];
  let connections = 0;
  const server = createTcpServer({ noDelay: true }, async (client) => {
    const connection = connections++;
    const upstream = connect({ ...addressOf(target), noDelay: true });
    let pending = null;
    let broken = false;
    const strike = ({ kind }) => {
      broken = true;
      breakSocket(client, kind);
    };
    client.on('close', () => upstream.destroy());
    upstream.on('error', () => client.destroy());
    upstream.on('end', () => broken || client.end());
    upstream.on('data', (data) => {
      if (broken) return;
      const fault = pending;
      if (!fault) client.write(data);
      else if (fault.stage === 'response') strike(fault);
      else {
        broken = true;
        client.write(data.subarray(0, data.length >> 1), () => strike(fault));
      }
    });
    try {
      for await (const data of client) {
        if (broken) continue;
        const chunk = { index: chunks.length, connection, data };
        chunks.push(chunk);
        const fault = await decide(chunk);
        pending ??= fault;
        if (fault && (fault.stage ?? 'request') === 'request') strike(fault);
        else upstream.write(data);
      }
    } catch {
      upstream.destroy();
    }
  });
  return { ...(await listenOnLoopback(server, target)), chunks };
}
