// The same site for PM2, drained as well as Node allows: it answers with its pid.
const http = require('node:http');

let draining = false;
const server = http.createServer((request, response) => {
  if (draining) response.setHeader('Connection', 'close');
  response.end(String(process.pid));
});
server.listen(Number(process.env.PORT), '127.0.0.1');

process.on('SIGINT', () => {
  draining = true;
  // The HTTP server's own close would also drop idle connections, racing their next request.
  require('node:net').Server.prototype.close.call(server, () => process.exit(0));
});
