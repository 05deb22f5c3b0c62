#!/usr/bin/env bash
# Shares any sequence or batch among the tasks of a Slurm array. Its arguments go to `weft render`.
#
#   sbatch --array=0-7 --gpus=1 render.sbatch car.glb --turntable -o 'turn/####.png' --require-gpu
#
# The array counts from 0. To run some of its tasks again, give its first size as SHARDS:
#
#   SHARDS=8 sbatch --array=2,5 --gpus=1 render.sbatch ...
#SBATCH --job-name=weft
#SBATCH --requeue
exec "${WEFT:-weft}" render "$@" --skip-existing \
  --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}"
