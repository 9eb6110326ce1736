package figures

import (
	"errors"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
)

func (handlers) GetMetricsSeries(*operation.Tx, ops.GetMetricsSeriesInput) (*model.MetricsSeries, error) {
	return nil, errors.ErrUnsupported
}
