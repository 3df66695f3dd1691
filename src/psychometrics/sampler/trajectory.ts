import { normal, uniform, type Generator } from '../random.js';
import type { Posterior } from './posterior.js';

/** A little over a quarter turn of a unit normal, after which a draw has forgotten the last. */
const DURATION = 2;
const MAX_STEPS = 40;

/**
 * Each step has three kicks and two drifts. With this share in each outer kick it loses far less
 * energy than two leapfrog steps (Blanes, Casas and Sanz-Serna, 2014).
 */
const OUTER_KICK = 0.2;

/** Hamiltonian Monte Carlo (Neal, 2011), with step size and duration jittered. */
export class Trajectory {
  /** Roughly the posterior sd of each coordinate. */
  readonly scale: Float64Array;
  /** Of the last trajectory. */
  steps = 0;
  private readonly momentum: Float64Array;

  constructor(
    private readonly posterior: Posterior,
    private readonly generator: Generator,
  ) {
    this.scale = new Float64Array(posterior.position.length);
    this.momentum = new Float64Array(posterior.position.length);
  }

  /** Moves the posterior's position. Returns the log acceptance ratio, bar the likelihood's part. */
  follow(stepSize: number): number {
    const { posterior, momentum, generator } = this;
    const duration = DURATION * (0.7 + 0.6 * uniform(generator));
    const steps = Math.min(MAX_STEPS, Math.max(1, Math.round(duration / stepSize)));
    this.steps = steps;
    const size = stepSize * Math.exp(-0.2 * uniform(generator));
    for (let at = 0; at < momentum.length; at++) momentum[at] = normal(generator);
    const before = posterior.logPrior() - this.kineticEnergy();
    for (let step = 0; step < steps; step++) {
      posterior.findSlope();
      this.leap((step === 0 ? 1 : 2) * OUTER_KICK * size, size / 2);
      posterior.place();
      posterior.findSlope();
      this.leap((1 - 2 * OUTER_KICK) * size, size / 2);
      posterior.place();
    }
    posterior.findSlope();
    this.leap(OUTER_KICK * size, 0);
    return posterior.logPrior() - this.kineticEnergy() - before;
  }

  private leap(kick: number, drift: number): void {
    const { momentum, scale } = this;
    const { position, slope } = this.posterior;
    for (let at = 0; at < position.length; at++) {
      const moving = momentum[at]! + kick * scale[at]! * slope[at]!;
      momentum[at] = moving;
      position[at]! += drift * scale[at]! * moving;
    }
  }

  private kineticEnergy(): number {
    const { momentum } = this;
    let squares = 0;
    for (let at = 0; at < momentum.length; at++) squares += momentum[at]! * momentum[at]!;
    return squares / 2;
  }
}
