"""Run one stage of training. It resumes from its checkpoint after a kill."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import silver
import sources
import torch
from checking import print_figures
from mixing import mixed_batches
from stages import STAGES, shares
from teachers import taught_vectors

from samesay.meaning.loading import find_model
from samesay.meaning.stored import MeaningModel
from samesay.training.adapting import learner_for
from samesay.training.loop import fit_batches


def start_projection(learner, batches):
    """The least-squares map from the student's sentence vectors to the teacher's."""
    taught = [batch.taught for batch in batches if batch.taught][:30]
    if not taught:
        return
    with torch.no_grad():
        ours = torch.cat([learner.compare(list(vectors)).sentences for vectors in taught])
    theirs = torch.tensor(np.array([vector for vectors in taught for vector in vectors.values()])).float()
    learner.to_teacher = torch.nn.Linear(ours.shape[1], theirs.shape[1], bias=False)
    learner.to_teacher.weight.data = torch.linalg.solve(
        ours.T @ ours + 0.3 * torch.eye(ours.shape[1]), ours.T @ theirs
    ).T.contiguous()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=STAGES)
    parser.add_argument("work", type=Path, help="the folder of all stages' checkpoints and results")
    arguments = parser.parse_args()
    name, stage, work = arguments.stage, STAGES[arguments.stage], arguments.work

    taught = taught_vectors(work, stage.teachers) if stage.teachers else None
    every_source = vars(sources) | silver.sources(work)
    batches = mixed_batches(shares(name), every_source, stage.steps, stage.batch, taught, stage.schedule.seed)
    start = find_model(str(work / stage.start))
    sample = [text for batch in batches[:: len(batches) // 8] for text in batch.texts]
    learner = learner_for(replace(start, folds=True), sample, rank=stage.rank)
    start_projection(learner, batches)

    def report(status):
        if status.step % 50 == 0:
            print(f"step {status.step} of {status.steps}, {time.process_time():.0f} s of CPU", flush=True)

    checkpoint = work / f"{name}.checkpoint"
    # Dev is too noisy to stop by, so the last weights are kept.
    plan = repr((stage, shares(name)))
    fit_batches(learner, batches, stage.schedule, checkpoint, plan, report)
    with TemporaryDirectory() as scratch:
        spec, adapter = learner.export(Path(scratch))
        MeaningModel(spec, adapter, start.head, folds=True).save(work / name)
    print_figures(learner)


if __name__ == "__main__":
    main()
