import { writeSync } from 'node:fs';

// Preloaded into each measured Node process. It reports on descriptor 3, apart from the program's own output.
let heapBytes = 0;
function sample() {
  heapBytes = Math.max(heapBytes, process.memoryUsage().heapUsed);
}
setInterval(sample, 100).unref();
process.on('exit', () => {
  sample();
  writeSync(3, JSON.stringify({ peakBytes: process.resourceUsage().maxRSS * 1024, heapBytes }));
});
