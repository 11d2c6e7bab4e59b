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
  name       = "general-v2"
  cluster    = google_container_cluster.main.id
  node_count = 1

  node_config {
    machine_type = "n2-standard-4"
    labels       = { workload = "general" }
  }

  lifecycle {
    create_before_destroy = true
  }
}

resource "google_container_node_pool" "system" {
  name       = "system"
  cluster    = google_container_cluster.main.id
  node_count = 1

  node_config {
    machine_type = "e2-standard-2"
  }
}
