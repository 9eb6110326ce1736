package main

import (
	"context"
	"fmt"
	"log"
	"os"

	projectapps "github.com/project-apps/project-apps/gen/sdk/go"
)

func main() {
	ctx, client := context.Background(), projectapps.New(os.Getenv("SERVER"), os.Getenv("KEY"))
	milestone, err := client.CreateMilestone(ctx, projectapps.MilestoneCreate{ProductSlug: "push-ups", Name: "Typed", State: projectapps.MilestoneStateReached})
	if err != nil {
		log.Fatal(err)
	}
	task, err := client.GetTask(ctx, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(milestone.Name, milestone.State, task.EstimateHours.MustGet())
}
