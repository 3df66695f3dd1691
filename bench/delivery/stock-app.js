// The baseline: ltijs with its defaults, a page for a launch, and one mongoose write for an answer.
import { Provider as lti } from 'ltijs';
import mongoose from 'mongoose';

const { port, uri, registration } = JSON.parse(process.argv[2]);
const url = `${uri}&w=majority&journal=true`;

await mongoose.connect(url);
const Answers = mongoose.model(
  'answers',
  new mongoose.Schema({ student: { type: String, index: true }, choices: Object }),
);

// A class's tokens are signed before any is posted, which can take longer than the usual 10 s.
const options = { cookies: { secure: true, sameSite: 'None' }, tokenMaxAge: 60 };
lti.setup('a key for the benchmark', { url }, options);
lti.onConnect((token, request, response) => response.send(`<h1>Quiz for ${token.user}</h1>`));
lti.app.post('/answer', async ({ body }, response) => {
  const choice = { [`answers.${Object.keys(body)[0]}`]: body };
  await Answers.updateOne(
    { student: response.locals.token.user },
    { $set: choice },
    { upsert: true },
  );
  response.json({ outcome: 'saved' });
});

await lti.deploy({ serverless: true, silent: true });
await lti.registerPlatform({
  name: 'Platform',
  url: registration.issuer,
  clientId: registration.clientId,
  authenticationEndpoint: registration.authUrl,
  accesstokenEndpoint: registration.tokenUrl,
  authConfig: { method: 'JWK_SET', key: registration.jwksUrl },
});
lti.app.listen(port, '127.0.0.1', () => process.send('ready'));
