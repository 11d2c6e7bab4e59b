terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "7.33.0"
    }
  }
}

provider "google" {
  project = "example-project"
}

resource "google_container_cluster" "main" {
  name                     = "prod"
  location                 = "us-central1"
  remove_default_node_pool = true
  initial_node_count       = 1
}

resource "google_container_node_pool" "batch" {
  name       = "batch"
  cluster    = google_container_cluster.main.id
  node_count = 1

  node_config {
    service_account = "nodes@example-project.iam.gserviceaccount.com"
  }
}

resource "google_container_node_pool" "web" {
  name               = "web"
  cluster            = google_container_cluster.main.id
  initial_node_count = 2

  autoscaling {
    min_node_count = 1
    max_node_count = 20
  }

  node_config {
    service_account = "nodes@example-project.iam.gserviceaccount.com"
  }
}
