// The health check of Compose's MongoDB, run by mongosh. On a new volume it first makes the
// replica set and the users.
/* global db, rs, sleep */
const { MONGODB_PASSWORD, MONGODB_ROOT_PASSWORD } = process.env;
const admin = db.getSiblingDB('admin');

if (!db.hello().setName) {
  rs.initiate({ _id: 'itemwise', members: [{ _id: 0, host: 'mongodb:27017' }] });
}
while (!db.hello().isWritablePrimary) sleep(200);

try {
  admin.auth('root', MONGODB_ROOT_PASSWORD);
} catch {
  // MongoDB allows this only from its own machine, and only while it has no user.
  admin.createUser({ user: 'root', pwd: MONGODB_ROOT_PASSWORD, roles: ['root'] });
  admin.auth('root', MONGODB_ROOT_PASSWORD);
}
if (admin.getUser('itemwise') === null) {
  const roles = [{ role: 'readWrite', db: 'itemwise' }];
  admin.createUser({ user: 'itemwise', pwd: MONGODB_PASSWORD, roles });
}
