#pragma once

#include "mirlib/backend/Describe.h"

namespace mirls {

class WorkerPool;

/// Runs the DescribeJob::TableGen query.
DescribeResult runTableGenJob(WorkerPool &Pool, const TableGenJob &Job);

} // namespace mirls
