import { on } from 'node:events';
import type { Socket } from 'node:net';
import { KeyprobeError } from '../../errors.js';

export interface SaslMechanism {
  readonly name: string;
  readonly opening: Buffer;
  answer?(challenge: Buffer): Promise<Buffer>;
}

const status = { start: 1, ok: 2, bad: 3, error: 4, complete: 5 };
const headerBytes = 5;

export function plainMechanism(user: string, password: string): SaslMechanism {
  return { name: 'PLAIN', opening: Buffer.from(`\0${user}\0${password}`) };
}

function frame(code: number, payload: Buffer): Buffer {
  const header = Buffer.alloc(headerBytes, code);
  header.writeUInt32BE(payload.length, 1);
  return Buffer.concat([header, payload]);
}

/**
 * Thrift's SASL handshake. Gives the server's reason where it refuses.
 * hive-driver's own takes each packet for one whole message, and never notices a closed socket.
 */
export async function negotiateSasl(socket: Socket, mechanism: SaslMechanism): Promise<string | undefined> {
  socket.write(Buffer.concat([frame(status.start, Buffer.from(mechanism.name)), frame(status.ok, mechanism.opening)]));
  let received = Buffer.alloc(0);
  for await (const [chunk] of on(socket, 'data', { close: ['close'] })) {
    received = Buffer.concat([received, chunk]);
    const code = received.readUInt8();
    if (!Object.values(status).includes(code)) {
      throw new KeyprobeError(
        "The server does not speak Hive's binary protocol there. Check the URL's port, transportMode and ssl.",
      );
    }
    if (received.length < headerBytes || received.length < headerBytes + received.readUInt32BE(1)) continue;
    const payload = received.subarray(headerBytes);
    received = Buffer.alloc(0);
    if (code === status.complete) return undefined;
    if (code !== status.ok || !mechanism.answer) return payload.toString();
    socket.write(frame(status.ok, await mechanism.answer(payload)));
  }
  throw new Error('it closed the connection');
}
