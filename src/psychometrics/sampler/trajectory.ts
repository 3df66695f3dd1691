import { normal, uniform, type Generator } from '../random.js';
import type { Posterior } from './posterior.js';

/** About a quarter turn of a unit normal, after which a draw has forgotten the last. */
const DURATION = 1.9;
const MAX_STEPS = 80;

/**
 * In a lone small class an item can be nearly a step function, where the tuned step size is far
 * too long. A few short, fine trajectories let a chain enter and leave such places.
 */
const FINE_SHARE = 0.04;
const FINE_STEPS = 12;

/** Hamiltonian Monte Carlo (Neal, 2011), with step size and duration jittered. */
export class Trajectory {
  /** Roughly the posterior sd of each coordinate. */
  readonly scale: Float64Array;
  private readonly momentum: Float64Array;

  constructor(
    private readonly posterior: Posterior,
    private readonly generator: Generator,
  ) {
    this.scale = new Float64Array(posterior.position.length);
    this.momentum = new Float64Array(posterior.position.length);
  }

  /** Moves the posterior's position. Returns the log acceptance ratio, bar the likelihood's part. */
  follow(stepSize: number, tuning: boolean): number {
    const { posterior, momentum, generator } = this;
    const fine = !tuning && uniform(generator) < FINE_SHARE;
    const duration = DURATION * (0.7 + 0.6 * uniform(generator));
    const steps = fine ? FINE_STEPS : Math.min(MAX_STEPS, Math.ceil(duration / stepSize));
    const size = stepSize * Math.exp((fine ? -4 : -0.2) * uniform(generator));
    for (let at = 0; at < momentum.length; at++) momentum[at] = normal(generator);
    const before = posterior.logPrior() - this.kineticEnergy();
    for (let step = 0; step < steps; step++) {
      posterior.findSlope();
      this.leap(step === 0 ? size / 2 : size, size);
      posterior.place();
    }
    posterior.findSlope();
    this.leap(size / 2, 0);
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
