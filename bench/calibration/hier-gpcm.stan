// The model of docs/calibration.md with part marks. An item of one step is the 2PL.
data {
  int<lower=1> I;
  int<lower=1> J;
  int<lower=1> N;
  array[J] int<lower=1> n_item;            // responses to each item
  array[J] int<lower=1> n_steps;           // its levels of marks, less one
  array[N] int<lower=1, upper=I> student;  // by item
  array[N] int<lower=0> y;                 // the level reached
  int<lower=0> centre_from;                // items with this many responses are centred
}
transformed data {
  int S = sum(n_steps);
  array[J] int last = cumulative_sum(n_item);
  array[N] int category;
  for (n in 1:N) category[n] = y[n] + 1;
}
parameters {
  real mu_a;
  real mu_b;
  real<lower=0> s_a;
  real<lower=0> s_b;
  vector[J] raw_a;
  vector[J] raw_b;
  vector[S - J] inner_c;
  vector[I] theta;
}
transformed parameters {
  vector[J] a;
  vector[J] b;
  for (j in 1:J) {
    int centred = n_item[j] >= centre_from;
    a[j] = exp(centred ? raw_a[j] : mu_a + s_a * raw_a[j]);
    b[j] = centred ? raw_b[j] : mu_b + s_b * raw_b[j];
  }
}
model {
  int used = 0;
  for (j in 1:J) {
    int K = n_steps[j];
    int first = last[j] - n_item[j] + 1;
    matrix[n_item[j], 1] x = to_matrix(theta[student[first:last[j]]]);
    if (K == 1) {
      y[first:last[j]] ~ bernoulli_logit_glm(x, -a[j] * b[j], a[j:j]);
    } else {
      vector[K + 1] c = append_row(0, append_row(segment(inner_c, used + 1, K - 1), 0));
      vector[K + 1] slope = a[j] * linspaced_vector(K + 1, 0, K);
      category[first:last[j]] ~ categorical_logit_glm(x, c - slope * b[j], to_matrix(slope'));
      target += normal_lupdf(tail(c, K) | head(c, K), 2);
      used += K - 1;
    }
    if (n_item[j] >= centre_from) {
      raw_a[j] ~ normal(mu_a, s_a);
      raw_b[j] ~ normal(mu_b, s_b);
    } else {
      raw_a[j] ~ std_normal();
      raw_b[j] ~ std_normal();
    }
  }
  theta ~ std_normal();
  mu_a ~ std_normal();
  mu_b ~ std_normal();
  s_a ~ cauchy(0, 1);
  s_b ~ cauchy(0, 1);
}
generated quantities {
  vector[S] threshold;
  {
    int used = 0;
    for (j in 1:J) {
      int K = n_steps[j];
      for (k in 1:K) {
        real below = k == 1 ? 0 : inner_c[used + k - 1];
        real above = k == K ? 0 : inner_c[used + k];
        threshold[used + j - 1 + k] = b[j] + (below - above) / a[j];
      }
      used += K - 1;
    }
  }
}
