# From the top of a checkout: docker build --file deploy/Dockerfile --tag itemwise .
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
# Owned by root, so that the process cannot change its own code.
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json ./
COPY bin/itemwise.js bin/
COPY views views
# For a volume. Commands that write a backup run as the operator, so any user may add a receipt.
RUN mkdir -m 1777 /receipts
ENV NODE_ENV=production HOST=0.0.0.0 MONITOR_PORT=9464
# The image's "node" user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 4100
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.MONITOR_PORT}/readyz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["node", "/app/bin/itemwise.js"]
CMD ["serve"]
