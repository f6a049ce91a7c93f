'use strict';
// The same work as ForkTables.java, which runs this with the name of a figure and reads its seconds.
const { fork } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const Piscina = require('piscina');

const ROUNDS = 5;
const ROUND_MS = 600;
const IN_FLIGHT = 256;
const PAUSE_MS = 5;
const PAUSES = 400;

const order = (id) => ({ id, item: 'a bag of coffee', price: 12.5 });
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const echo = (options) => fork(path.join(__dirname, 'echo.js'), options);

async function close(child) {
  child.disconnect();
  await once(child, 'exit');
}

// Runs `batch(count)` for a warm-up and then for some rounds; returns the median seconds per item.
async function perItem(count, batch) {
  const rounds = [];
  for (let round = -3; round < ROUNDS; round++) {
    const start = performance.now();
    let items = 0;
    do {
      await batch(count);
      items += count;
    } while (performance.now() - start < ROUND_MS);
    if (round >= 0) rounds.push((performance.now() - start) / 1000 / items);
  }
  return median(rounds);
}

function exchange(child, count, window, message) {
  return new Promise((resolve) => {
    let sent = 0;
    let received = 0;
    child.on('message', function listener() {
      if (sent < count) child.send(message(sent++));
      if (++received === count) {
        child.off('message', listener);
        resolve();
      }
    });
    while (sent < window) child.send(message(sent++));
  });
}

async function messages(count, window, message, options) {
  const child = echo(options);
  const seconds = await perItem(count, (n) => exchange(child, n, window, message));
  await close(child);
  return seconds;
}

async function firstReply() {
  const times = [];
  for (let i = 0; i < 15; i++) {
    const start = performance.now();
    const child = echo();
    await exchange(child, 1, 1, order);
    times.push((performance.now() - start) / 1000);
    await close(child);
  }
  return median(times);
}

async function tasks(count, window, options) {
  const filename = path.join(__dirname, 'task.js');
  const pool = new Piscina({ filename, minThreads: 2, maxThreads: 2, ...options });
  const seconds = await perItem(count, (n) => {
    let next = 0;
    const caller = async () => {
      while (next < n) await pool.run(order(next++));
    };
    return Promise.all(Array.from({ length: window }, caller));
  });
  await pool.destroy();
  return seconds;
}

// Piscina is given the better of its default and of sending tasks ahead, as WorkerPool does.
async function bestOfTwo(count, window) {
  const ahead = { concurrentTasksPerWorker: 64 };
  return Math.min(await tasks(count, window), await tasks(count, window, ahead));
}

// As a supervisor does: hears of the exit, forks again, and sends the waiting message.
async function replacement() {
  const times = [];
  let child = echo();
  await exchange(child, 1, 1, order);
  for (let i = 0; i < 15; i++) {
    await sleep(100);
    const start = performance.now();
    child.kill('SIGKILL');
    await once(child, 'exit');
    child = echo();
    await exchange(child, 1, 1, order);
    times.push((performance.now() - start) / 1000);
  }
  await close(child);
  return median(times);
}

// The seconds that all threads of these processes have run.
function cpu(pids) {
  const threads = pids.flatMap((pid) => fs.readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`));
  return threads.reduce((sum, thread) => sum + parseInt(fs.readFileSync(`${thread}/schedstat`, 'ascii')), 0) / 1e9;
}

async function busyCpu(trip, pids) {
  const before = cpu(pids);
  const start = performance.now();
  let trips = 0;
  for (; performance.now() - start < 2000; trips++) await trip();
  return (cpu(pids) - before) / trips;
}

async function timeAfterPause(trip) {
  const times = [];
  for (let i = 0; i < PAUSES; i++) {
    await sleep(PAUSE_MS);
    const start = performance.now();
    await trip();
    times.push((performance.now() - start) / 1000);
  }
  return median(times);
}

// Less what the pauses cost by themselves.
async function cpuAfterPause(trip, pids) {
  const before = cpu(pids);
  await timeAfterPause(trip);
  const between = cpu(pids);
  await timeAfterPause(() => {});
  return (between - before - (cpu(pids) - between)) / PAUSES;
}

async function warmedUp(figure, trip, pids) {
  await busyCpu(trip, pids);
  await timeAfterPause(trip);
  return figure(trip, pids);
}

async function pacedMessages(figure) {
  const child = echo();
  const seconds = await warmedUp(figure, () => exchange(child, 1, 1, order), [process.pid, child.pid]);
  await close(child);
  return seconds;
}

async function pacedCalls(figure) {
  const pool = new Piscina({ filename: path.join(__dirname, 'task.js'), minThreads: 2, maxThreads: 2 });
  const seconds = await warmedUp(figure, () => pool.run(order(0)), [process.pid]);
  await pool.destroy();
  return seconds;
}

const large = Buffer.alloc(100_000_000, 1);
const figures = {
  firstReply,
  replacement,
  roundTripCpu: () => pacedMessages(busyCpu),
  pausedTrip: () => pacedMessages(timeAfterPause),
  pausedTripCpu: () => pacedMessages(cpuAfterPause),
  callCpu: () => pacedCalls(busyCpu),
  pausedCall: () => pacedCalls(timeAfterPause),
  pausedCallCpu: () => pacedCalls(cpuAfterPause),
  roundTrip: () => messages(1000, 1, order),
  inFlight: () => messages(10_000, IN_FLIGHT, order),
  large: () => messages(1, 1, () => large, { serialization: 'advanced' }),
  call: () => tasks(1000, 1),
  callers: () => bestOfTwo(8000, 8),
  tasks: () => bestOfTwo(10_000, IN_FLIGHT),
};

figures[process.argv[2]]().then((seconds) => console.log(seconds));
