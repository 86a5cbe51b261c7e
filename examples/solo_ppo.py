"""Train a Solo policy with MaskablePPO, and compare it with the built-in players.

It needs the extra `rl` and sb3-contrib. Run it as `python examples/solo_ppo.py [STEPS]`.
"""

import sys
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

from solo_sim import api, env

steps = int(float(sys.argv[1])) if sys.argv[1:] else 1_000_000
tables = make_vec_env(env.SoloEnv, n_envs=64, env_kwargs={"opponents": "steady"})
model = MaskablePPO(
    "MlpPolicy", tables, n_steps=128, batch_size=1024, n_epochs=4, gamma=1, learning_rate=1e-3
)
model.learn(steps)  # with no seed, so that every deal is a tuning deal


def ppo(observation: Any, mask: Any) -> Any:
    return model.predict(observation, action_masks=mask, deterministic=True)[0]


figures = api.compare([env.as_bot(ppo), "random", "master"], 2000, field="steady", jobs=1).summary
print(figures.query("statistic == 'pay'").to_string(index=False))
