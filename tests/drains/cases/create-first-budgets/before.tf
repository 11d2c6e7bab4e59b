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

resource "google_container_node_pool" "general" {
  name       = "general"
  cluster    = google_container_cluster.main.id
  node_count = 1

  node_config {
    machine_type = "e2-standard-4"
    labels       = { workload = "general" }
  }

  node_drain_config {
    respect_pdb_during_node_pool_deletion = true
  }

  lifecycle {
    create_before_destroy = true
  }
}
