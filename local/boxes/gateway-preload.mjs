// Loaded into every Node process of a local sandbox, to send its connections for the gateway to a Unix socket.
const { Socket } = process.getBuiltinModule("node:net");
const { host, socket } = Object.fromEntries(new URL(import.meta.url).searchParams);

Socket.prototype.connect = new Proxy(Reflect.get(Socket.prototype, "connect"), {
  apply(connect, self, args) {
    // `net.connect` hands on its arguments as one array.
    const [options] = args.flat();
    if (options?.host === host) options.path = socket;
    return Reflect.apply(connect, self, args);
  },
});
