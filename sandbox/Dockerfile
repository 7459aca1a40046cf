# The build context is the package root.
FROM node:24-trixie-slim

# The helper that `Files` runs. Its tag is the version of @cloudflare/sandbox in package.json.
COPY --from=docker.io/cloudflare/sandbox:1.0.3 /usr/local/bin/sandbox-shim /usr/local/bin/sandbox-shim

# Everything here belongs to root, and so is read-only to the programs.
WORKDIR /opt/nightdesk
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --no-audit --no-fund && npm cache clean --force
COPY tsconfig.json ./
COPY core core
COPY site site
COPY sandbox sandbox
# COPY keeps the modes of the machine that deploys, which may let only their owner read.
RUN node sandbox/compile/main.ts && chmod -R a+rX core site sandbox *.json && install -d -o node -g node /work

USER node
WORKDIR /work
CMD ["sleep", "infinity"]
